package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.store.LockStore;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Provides a {@link NamedLockRegistry} unless the application has its own, and makes the annotations work with it. */
@AutoConfiguration(
        after = AopAutoConfiguration.class,
        afterName = "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration")
@EnableConfigurationProperties(NamedLocksProperties.class)
@Import({AdviceConfiguration.class, MetersConfiguration.class})
public final class NamedLocksAutoConfiguration {
    NamedLocksAutoConfiguration() {}

    @Bean
    LeaderEvents leaderEvents(ObjectProvider<RegistryLifecycle> closers, ConfigurableApplicationContext context) {
        return new LeaderEvents(context, closers.stream().findAny().isPresent());
    }

    @Bean
    ReadinessDelay namedLocksReadinessDelay(ApplicationContext context) {
        return new ReadinessDelay(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingBean(NamedLockRegistry.class)
    static class RegistryConfiguration {
        /** Never lazy, so that a store that can't be used stops the start-up and not the first request. */
        @Bean
        @Lazy(false)
        NamedLockRegistry namedLockRegistry(
                NamedLocksProperties properties, ObjectProvider<LockStore> stores, Environment environment) {
            return RegistryFactory.create(properties, stores, environment);
        }

        @Bean
        RegistryLifecycle namedLockRegistryLifecycle(
                @Qualifier("namedLockRegistry") NamedLockRegistry registry,
                ConfigurableApplicationContext context,
                NamedLocksProperties properties) {
            return new RegistryLifecycle(registry, context, properties.shutdownGrace());
        }
    }
}
