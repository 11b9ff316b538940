package io.namedlocks.spring.support;

import static org.awaitility.Awaitility.await;

import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Small applications with the starter in them, and ways to look at their locks. */
public final class Apps {
    /** Generous, because it only bounds a test that is failing. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private Apps() {}

    public static ApplicationContextRunner runner(Class<?>... beans) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class, NamedLocksAutoConfiguration.class))
                .withPropertyValues("spring.main.cloud-platform=none", "named-locks.shutdown-grace=0s")
                .withUserConfiguration(beans);
    }

    /** The names that are held now. */
    public static List<String> held(NamedLockRegistry locks) {
        return locks.query().held().stream().map(LockInfo::name).toList();
    }

    /** A hold of somebody else's, which no thread or transaction owns. */
    public static HeldLock occupy(NamedLockRegistry locks, String name) {
        return locks.request(name).acquireAsync().join();
    }

    /** Takes the name from its holder, and leaves it free. */
    public static void steal(NamedLockRegistry locks, String name) {
        locks.request(name).steal().acquireAsync().join().close();
    }

    public static void eventually(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(PATIENCE)
                .until(condition);
    }

    public static void awaitWaiters(NamedLockRegistry locks, int count) {
        eventually(() -> locks.query().pending().size() == count);
    }

    public static void awaitIdle(NamedLockRegistry locks) {
        eventually(() -> held(locks).isEmpty() && locks.query().pending().isEmpty());
    }
}
