package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.documents.LockUsers;
import java.util.Optional;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/** Provides the registry's {@link DocumentLocks} and publishes their events. */
@AutoConfiguration(after = NamedLocksAutoConfiguration.class)
@ConditionalOnSingleCandidate(NamedLockRegistry.class)
public final class DocumentLocksAutoConfiguration {
    DocumentLocksAutoConfiguration() {}

    /** The registry closes them. */
    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean
    DocumentLocks documentLocks(NamedLockRegistry registry) {
        return registry.documents();
    }

    /** Waits for the singletons, as event listeners do. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton documentLockEvents(NamedLockRegistry registry, ApplicationEventPublisher events) {
        return () -> Optional.ofNullable(registry.documents())
                .ifPresent(documents -> documents.addListener(events::publishEvent));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SecurityContextHolder.class)
    static class SecurityConfiguration {
        @Bean
        @ConditionalOnMissingBean
        LockUsers lockUsers(NamedLocksProperties properties, ObjectProvider<SecurityContextHolderStrategy> contexts) {
            return new LockUsers(
                    properties.documents().breakAuthority(),
                    () -> contexts.getIfUnique(SecurityContextHolder::getContextHolderStrategy)
                            .getContext()
                            .getAuthentication());
        }
    }
}
