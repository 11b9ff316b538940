package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLockRegistryCustomizer;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.test.AutoConfigureNamedLocks;
import io.namedlocks.test.LockCluster;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.test.context.event.AfterTestMethodEvent;

/** Puts the application on a test cluster. Only {@link AutoConfigureNamedLocks} imports it. */
@AutoConfiguration(before = NamedLocksAutoConfiguration.class)
final class LockClusterAutoConfiguration {
    @Bean
    LockCluster namedLockCluster() {
        return LockCluster.start();
    }

    /** Primary, so that it also stands in for a registry bean of the application's own. */
    @Bean
    @Primary
    NamedLockRegistry namedLockTestRegistry(
            LockCluster cluster,
            NamedLocksProperties properties,
            ObjectProvider<NamedLockRegistryCustomizer> customizers) {
        return cluster.node(
                AutoConfigureNamedLocks.NODE, builder -> RegistryFactory.configure(builder, properties, customizers));
    }

    @Bean
    ApplicationListener<AfterTestMethodEvent> namedLockClusterReset(LockCluster cluster) {
        return event -> cluster.reset();
    }
}
