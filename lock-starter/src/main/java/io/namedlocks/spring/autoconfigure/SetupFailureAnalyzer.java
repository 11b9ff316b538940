package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.StoreSetupException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a bad declaration, setting or store as a problem and its fix, in place of a stack trace. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class SetupFailureAnalyzer extends AbstractFailureAnalyzer<StoreSetupException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, StoreSetupException cause) {
        return new FailureAnalysis(cause.problem(), cause.action(), cause);
    }
}
