package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.DeclaredLockChecks;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;

/** The pre-launch checks, the slow-hold log and the observations of contended waits. None needs Actuator. */
@AutoConfiguration(after = NamedLocksAutoConfiguration.class)
@ConditionalOnBean(MethodCatalog.class)
public final class NamedLocksWatchAutoConfiguration {
    NamedLocksWatchAutoConfiguration() {}

    @Bean
    DeclaredLockChecks namedLockPreLaunchChecks(ListableBeanFactory beans, NamedLocksProperties properties) {
        return new DeclaredLockChecks(beans, properties.slowHold());
    }

    @Bean
    LockWatch namedLockWatch(BeanFactory beans, DeclaredLockChecks checks, NamedLocksProperties properties) {
        return new LockWatch(beans, checks, properties);
    }
}
