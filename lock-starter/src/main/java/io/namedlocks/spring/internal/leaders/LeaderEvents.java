package io.namedlocks.spring.internal.leaders;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.spring.LeaderElectedEvent;
import io.namedlocks.spring.LeaderRevokedEvent;
import io.namedlocks.spring.internal.declared.Engines;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Publishes the terms of the registry's candidates. It starts last, when every event listener is in place, and then tells
 * of the terms that began during start-up. It stops first, so that a leader hands over before the web server drains.
 */
public final class LeaderEvents implements LeadershipListener, SmartLifecycle {
    private final ObjectProvider<NamedLockRegistry> locks;
    private final ConfigurableApplicationContext context;
    private final boolean closesWithContext;
    private volatile @Nullable DefaultRegistry observed;

    /** {@code closesWithContext} is false for a registry of the application's own, which may outlive the context. */
    public LeaderEvents(
            ObjectProvider<NamedLockRegistry> locks,
            ConfigurableApplicationContext context,
            boolean closesWithContext) {
        this.locks = locks;
        this.context = context;
        this.closesWithContext = closesWithContext;
    }

    @Override
    public void elected(Leadership leadership, long term) {
        context.publishEvent(new LeaderElectedEvent(leadership, term));
    }

    @Override
    public void revoked(Leadership leadership, long term) {
        context.publishEvent(new LeaderRevokedEvent(leadership, term));
    }

    @Override
    public void start() {
        locks.ifUnique(bean -> {
            DefaultRegistry registry = Engines.registryOf(bean);
            if (registry != null) {
                registry.elections().observe(this);
                observed = registry;
            }
        });
    }

    /** A context that is only stopped or paused may start again, and keeps its candidates. */
    @Override
    public void stop() {
        DefaultRegistry registry = observed;
        if (registry != null && context.isClosed()) {
            if (closesWithContext) {
                registry.elections().close();
            }
            observed = null;
        }
    }

    @Override
    public boolean isRunning() {
        return observed != null;
    }
}
