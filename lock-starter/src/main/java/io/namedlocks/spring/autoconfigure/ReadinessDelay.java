package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.internal.declared.Engines;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Keeps a starting application from reporting ready while its store pauses and so grants nothing. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ReadinessDelay implements ApplicationListener<ApplicationReadyEvent> {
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
        return Engines.adminOf(locks)
                .flatMap(LockAdmin::storeStatus)
                .filter(status -> !status.pause().isZero())
                .isPresent();
    }
}
