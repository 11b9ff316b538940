package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.DeclaredLockChecks;
import io.namedlocks.spring.internal.observe.LockWatch;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;

/** The pre-launch checks, the slow-hold log and the observations of contended waits. None needs Actuator. */
@AutoConfiguration(after = NamedLocksAutoConfiguration.class)
@ConditionalOnBean(MethodCatalog.class)
public final class NamedLocksWatchAutoConfiguration {
    NamedLocksWatchAutoConfiguration() {}

    @Bean
    DeclaredLockChecks namedLockPreLaunchChecks(MethodCatalog catalog, NamedLocksProperties properties) {
        return new DeclaredLockChecks(catalog, properties.slowHold());
    }

    @Bean
    LockWatch namedLockWatch(BeanFactory beans, NamedLocksProperties properties) {
        return new LockWatch(beans, properties.slowHold());
    }
}
