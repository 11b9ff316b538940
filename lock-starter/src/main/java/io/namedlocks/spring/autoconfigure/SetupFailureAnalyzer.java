package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.StoreSetupException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a bad declaration, setting or store as a problem and its fix, in place of a stack trace. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class SetupFailureAnalyzer implements FailureAnalyzer {
    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof StoreSetupException setup) {
                return new FailureAnalysis(setup.problem(), setup.action(), setup);
            }
        }
        return null;
    }
}
