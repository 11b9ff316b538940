package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.internal.observe.NamedLocksEndpoint;
import io.namedlocks.spring.internal.observe.NamedLocksHealthIndicator;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The {@code namedlocks} endpoint and the {@code namedLocks} health indicator, each where its part of Boot is present. */
@AutoConfiguration(after = NamedLocksWatchAutoConfiguration.class)
@ConditionalOnSingleCandidate(NamedLockRegistry.class)
public final class NamedLocksActuatorAutoConfiguration {
    NamedLocksActuatorAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    @ConditionalOnBean(PreLaunchChecks.class)
    static class EndpointConfiguration {
        @Bean
        @ConditionalOnAvailableEndpoint
        NamedLocksEndpoint namedLocksEndpoint(NamedLockRegistry locks, PreLaunchChecks checks) {
            return new NamedLocksEndpoint(locks, checks);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
    static class HealthConfiguration {
        @Bean
        @ConditionalOnEnabledHealthIndicator("named-locks")
        @ConditionalOnMissingBean(name = "namedLocksHealthIndicator")
        NamedLocksHealthIndicator namedLocksHealthIndicator(NamedLockRegistry locks) {
            return new NamedLocksHealthIndicator(locks);
        }
    }
}
