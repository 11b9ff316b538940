package io.namedlocks.spring.operations;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.autoconfigure.NamedLocksActuatorAutoConfiguration;
import io.namedlocks.spring.autoconfigure.NamedLocksWatchAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Applications with the checks, the watchers and Actuator's parts. */
final class Watched {
    private Watched() {}

    static ApplicationContextRunner app(Class<?>... beans) {
        return Apps.runner(beans)
                .withConfiguration(AutoConfigurations.of(
                        NamedLocksWatchAutoConfiguration.class, NamedLocksActuatorAutoConfiguration.class))
                .withPropertyValues("management.endpoints.web.exposure.include=namedlocks");
    }

    /** One whose registry is the node "here" of a cluster. */
    static ApplicationContextRunner node(LockCluster cluster, Class<?>... beans) {
        return app(beans).withBean(NamedLockRegistry.class, () -> cluster.node("here"));
    }
}
