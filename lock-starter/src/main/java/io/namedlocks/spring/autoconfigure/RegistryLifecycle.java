package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.SingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Closes the registry after the web server, schedulers and message listeners have stopped, and before connection
 * factories stop. A context that is only stopped or paused may start again, so its registry stays open.
 */
final class RegistryLifecycle implements SmartLifecycle {
    /** Phases stop from the highest down, and Redis connection factories are in phase 0. */
    private static final int PHASE = 1;

    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(10);

    private final NamedLockRegistry registry;
    private final ConfigurableApplicationContext context;
    private final long graceNanos;
    private volatile boolean running;

    RegistryLifecycle(NamedLockRegistry registry, ConfigurableApplicationContext context, Duration grace) {
        this.registry = registry;
        this.context = context;
        this.graceNanos = TimeUnit.NANOSECONDS.convert(grace);
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        if (context.isClosed()) {
            running = false;
            awaitLateTasks();
            registry.close();
        }
    }

    /** A pool that is set to complete its tasks on shutdown does not stop in its phase, and its tasks may need locks. */
    private void awaitLateTasks() {
        SingletonBeanRegistry beans = context.getBeanFactory();
        long start = System.nanoTime();
        while (System.nanoTime() - start < graceNanos
                && !Thread.currentThread().isInterrupted()
                && Arrays.stream(beans.getSingletonNames())
                        .map(beans::getSingleton)
                        .anyMatch(RegistryLifecycle::isBusy)) {
            LockSupport.parkNanos(POLL);
        }
    }

    private static boolean isBusy(@Nullable Object bean) {
        if (bean instanceof ThreadPoolTaskExecutor pool) {
            return pool.isRunning() && pool.getQueueSize() + pool.getActiveCount() > 0;
        }
        return bean instanceof ThreadPoolTaskScheduler pool && pool.isRunning() && pool.getActiveCount() > 0;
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
