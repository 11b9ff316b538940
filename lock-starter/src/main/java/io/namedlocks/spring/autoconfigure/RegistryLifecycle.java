package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Closes the registry after the web server, schedulers and message listeners have stopped, and before connection
 * factories stop. A context that is only stopped or paused may start again, so its registry stays open.
 */
final class RegistryLifecycle implements SmartLifecycle {
    /** Phases stop from the highest down, and Redis connection factories are in phase 0. */
    private static final int PHASE = 1;

    private final NamedLockRegistry registry;
    private final ConfigurableApplicationContext context;
    private volatile boolean running;

    RegistryLifecycle(NamedLockRegistry registry, ConfigurableApplicationContext context) {
        this.registry = registry;
        this.context = context;
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        if (context.isClosed()) {
            running = false;
            registry.close();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
