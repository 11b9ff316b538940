package io.namedlocks.spring.internal.aot;

import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.selfcalls.SelfInvocationCheck;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotContribution;
import org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Looks for self-invocation at build time, since an image has no bytecode, and keeps what the names' expressions call. */
final class LockAotProcessor implements BeanFactoryInitializationAotProcessor {
    @Override
    public BeanFactoryInitializationAotContribution processAheadOfTime(ConfigurableListableBeanFactory beans) {
        beans.getBeanProvider(SelfInvocationCheck.class).ifAvailable(SelfInvocationCheck::afterSingletonsInstantiated);
        return (context, code) -> beans.getBeanProvider(MethodCatalog.class)
                .ifAvailable(catalog -> catalog.forEach((bean, declared) ->
                        new ExpressionHints(declared, context.getRuntimeHints().reflection()).register(beans)));
    }
}
