package io.namedlocks.spring.internal.aot;

import io.namedlocks.spring.internal.declared.LockCatalog;
import io.namedlocks.spring.internal.selfcalls.SelfInvocationCheck;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Looks for self-invocation at build time, since an image has no bytecode, and keeps what the names' expressions call. */
final class DeclaredLocksAotProcessor implements BeanFactoryInitializationAotProcessor {
    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        beans.getBeanProvider(SelfInvocationCheck.class).ifAvailable(SelfInvocationCheck::afterSingletonsInstantiated);
        return (context, code) -> beans.getBeanProvider(LockCatalog.class)
                .ifAvailable(catalog -> catalog.entries()
                        .forEach(entry -> new ExpressionHints(
                                        entry.lock(), context.getRuntimeHints().reflection())
                                .register(beans)));
    }
}
