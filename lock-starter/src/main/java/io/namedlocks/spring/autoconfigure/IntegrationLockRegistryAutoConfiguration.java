package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.integration.IntegrationLockRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;
import org.springframework.integration.support.locks.LockRegistry;

/** Provides Spring Integration's {@link LockRegistry}, unless the application has one. */
@AutoConfiguration(after = NamedLocksAutoConfiguration.class)
@ConditionalOnClass(LockRegistry.class)
@ConditionalOnSingleCandidate(NamedLockRegistry.class)
public final class IntegrationLockRegistryAutoConfiguration {
    IntegrationLockRegistryAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(LockRegistry.class)
    IntegrationLockRegistry integrationLockRegistry(NamedLockRegistry locks) {
        return new IntegrationLockRegistry(locks);
    }
}
