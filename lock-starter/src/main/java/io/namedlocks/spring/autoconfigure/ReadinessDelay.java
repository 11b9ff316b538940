package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;

/** Keeps a starting application from reporting ready while its store pauses and so grants nothing. */
final class ReadinessDelay implements ApplicationListener<ApplicationReadyEvent>, Ordered {
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(50);

    private final ApplicationContext context;

    ReadinessDelay(ApplicationContext context) {
        this.context = context;
    }

    /** Spring Boot reports readiness once this event's listeners have returned. */
    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        while (context.equals(event.getApplicationContext())
                && !Thread.currentThread().isInterrupted()
                && event.getApplicationContext().isActive()
                && context.getBeansOfType(NamedLockRegistry.class, false, false).values().stream()
                        .anyMatch(ReadinessDelay::pauses)) {
            LockSupport.parkNanos(POLL);
        }
    }

    private static boolean pauses(NamedLockRegistry locks) {
        return Optional.ofNullable(locks.spi())
                .flatMap(engine -> engine.admin().storeStatus())
                .filter(status -> !status.pause().isZero())
                .isPresent();
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
