package io.namedlocks.spring.autoconfigure;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.LeaderElectedEvent;
import io.namedlocks.spring.LeaderRevokedEvent;
import io.namedlocks.spring.internal.declared.Engines;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Publishes the terms of the registry's candidates. It starts last, when every event listener is in place, and then tells
 * of the terms that began during start-up. It stops first, so that a leader hands over before the web server drains.
 */
final class LeaderEvents implements LeadershipListener, SmartLifecycle {

    private final ConfigurableApplicationContext context;
    private final boolean closesWithContext;
    private volatile @Nullable LockAdmin observed;

    /** {@code closesWithContext} is false for a registry of the application's own, which may outlive the context. */
    LeaderEvents(ConfigurableApplicationContext context, boolean closesWithContext) {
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
        Engines.adminOf(context).ifPresent(admin -> {
            admin.addLeadershipListener(this);
            observed = admin;
        });
    }

    /** A context that is only stopped or paused may start again, and keeps its candidates. */
    @Override
    public void stop() {
        LockAdmin registry = observed;
        if (registry != null && context.isClosed()) {
            if (closesWithContext) {
                registry.closeElections();
            }
            observed = null;
        }
    }

    @Override
    public boolean isRunning() {
        return observed != null;
    }
}
