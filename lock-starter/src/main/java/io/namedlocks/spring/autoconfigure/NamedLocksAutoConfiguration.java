package io.namedlocks.spring.autoconfigure;

import io.namedlocks.Leadership;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLockRegistryCustomizer;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.Meters;
import io.namedlocks.store.LockStore;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationExcludeFilter;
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

/** Provides a {@link NamedLockRegistry} unless the application has its own, and makes the annotations work with it. */
@AutoConfiguration(
        after = AopAutoConfiguration.class,
        afterName = "org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration")
@EnableConfigurationProperties(NamedLocksProperties.class)
@Import({AdviceConfiguration.class, ImmediateCacheWrites.class})
public final class NamedLocksAutoConfiguration {
    NamedLocksAutoConfiguration() {}

    /** A candidate stands when its bean is made, and nothing else may ever ask for that bean. */
    @Bean
    static LazyInitializationExcludeFilter eagerLeaderships() {
        return LazyInitializationExcludeFilter.forBeanTypes(Leadership.class);
    }

    @Bean
    LeaderEvents leaderEvents(ObjectProvider<RegistryLifecycle> closers, ConfigurableApplicationContext context) {
        return new LeaderEvents(context, closers.stream().findAny().isPresent());
    }

    @Bean
    Meters namedLockMeters(MethodCatalog catalog, NamedLocksProperties properties) {
        return new Meters(catalog, properties.meters());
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
                NamedLocksProperties properties,
                ObjectProvider<LockStore> stores,
                ObjectProvider<NamedLockRegistryCustomizer> customizers) {
            return RegistryFactory.create(properties, stores, customizers);
        }

        @Bean
        @Lazy(false)
        DefaultStoreCheck namedLockDefaultStoreCheck(NamedLocksProperties properties, ApplicationContext context) {
            return new DefaultStoreCheck(properties, context);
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
