package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.internal.advice.CatchUpTicks;
import io.namedlocks.spring.internal.advice.LockAdvisor;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.selfcalls.SelfInvocationCheck;
import io.namedlocks.spring.internal.tx.ReactiveCommitAdvisor;
import io.namedlocks.spring.internal.tx.TransactionRules;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Role;
import org.springframework.core.type.AnnotationMetadata;

/**
 * The advice and the transaction rules. These beans are made before ordinary ones may be, so their methods are static
 * and ask for none by type: that search would make factory beans, and their data sources, before those can be configured.
 * Without AspectJ, an advisor is applied only if it has the infrastructure role.
 */
@Configuration(proxyBeanMethods = false)
@Import(AdviceConfiguration.AutoProxying.class)
final class AdviceConfiguration {
    AdviceConfiguration() {}

    @Bean
    static CatchUpTicks namedLockCatchUpTicks(MethodCatalog namedLockCatalog) {
        return new CatchUpTicks(namedLockCatalog);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static MethodCatalog namedLockCatalog() {
        return new MethodCatalog();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static LockAdvisor namedLockAdvisor(MethodCatalog namedLockCatalog) {
        return new LockAdvisor(namedLockCatalog, namedLockCatalog.beans());
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SelfInvocationCheck namedLockSelfInvocationCheck(MethodCatalog namedLockCatalog) {
        return new SelfInvocationCheck(namedLockCatalog);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.transaction.PlatformTransactionManager")
    static final class TransactionsConfiguration {
        TransactionsConfiguration() {}

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static TransactionRules namedLockTransactionRules() {
            return new TransactionRules();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.springframework.transaction.ReactiveTransactionManager", "reactor.core.publisher.Flux"})
    static final class ReactiveTransactionsConfiguration {
        ReactiveTransactionsConfiguration() {}

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static ReactiveCommitAdvisor namedLockReactiveCommitAdvisor(MethodCatalog namedLockCatalog) {
            return new ReactiveCommitAdvisor(namedLockCatalog.beans());
        }
    }

    /** Boot makes no proxies under {@code spring.aop.auto=false}. That must not turn the locks off. */
    static final class AutoProxying implements ImportBeanDefinitionRegistrar {
        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            AopConfigUtils.registerAutoProxyCreatorIfNecessary(registry);
        }
    }
}
