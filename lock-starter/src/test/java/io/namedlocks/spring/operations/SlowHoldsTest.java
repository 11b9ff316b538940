package io.namedlocks.spring.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class SlowHoldsTest {
    private final ManualScheduler clock = new ManualScheduler(Instant.now());

    @Test
    void aSlowHoldIsLoggedOnceWhileItLastsWithItsStackAndAWaiterIsNot(CapturedOutput log) {
        withLocks(locks -> locks.request("slow:1\nforged").run(lock -> {
            var waiter = locks.request(lock.name()).owner("the waiter").acquireAsync();
            stuckUntilLogged(log, "lock 'slow:1\\u000aforged'");
            try (HeldLock later = Apps.occupy(locks, "slow:2")) {
                stuckUntilLogged(log, "lock '" + later.name());
            }
            waiter.cancel(false);
        }));
        assertThat(log.getAll())
                .containsOnlyOnce("lock 'slow:1")
                .contains("SlowHoldsTest", "lambda$aSlowHoldIsLoggedOnce", "which has no thread")
                .doesNotContain("the waiter");
    }

    @Test
    void theWaitersOfOtherNodesAreCounted(CapturedOutput log) {
        try (LockCluster cluster = LockCluster.start()) {
            Watched.node(cluster).withPropertyValues("named-locks.slow-hold=2s").run(app -> {
                Apps.occupy(cluster.node("here"), "slow:1");
                Apps.occupy(cluster.node("b"), "slow:10");
                for (String node : List.of("b", "c")) {
                    var unused =
                            cluster.node(node).request("slow:1").waitForever().acquireAsync();
                }
                cluster.awaitWaiters("slow:1", 2);
                cluster.advance(Duration.ofSeconds(3));
                Apps.eventually(() -> log.getAll().contains("Slow hold"));
            });
        }
        assertThat(log.getAll()).contains("; 2 waiting.");
    }

    @Test
    void aHandleThatItsThreadForgotIsCalledThat(CapturedOutput log) {
        withLocks(locks -> {
            Thread forgetful = new Thread(() -> locks.request("slow:leak").acquire(), "forgetful");
            forgetful.start();
            forgetful.join();
            stuckUntilLogged(log, "'forgetful' has ended without closing the handle");
        });
    }

    @Test
    void aFloodOfSlowHoldsIsCountedAndNotListed(CapturedOutput log) {
        withLocks(locks -> {
            IntStream.range(0, 200).forEach(i -> Apps.occupy(locks, "slow:" + i));
            stuckUntilLogged(log, "more holds have outlasted");
        });
        assertThat(log.getAll().lines().filter(line -> line.contains("Slow hold")))
                .hasSizeBetween(20, 40);
    }

    private void stuckUntilLogged(CapturedOutput log, String text) {
        clock.advance(Duration.ofSeconds(1));
        Apps.eventually(() -> log.getAll().contains(text));
    }

    private void withLocks(ThrowingConsumer<NamedLockRegistry> test) {
        Watched.app()
                .withBean(
                        NamedLockRegistry.class,
                        () -> new RegistryBuilder()
                                .shutdownGrace(Duration.ZERO)
                                .scheduler(clock)
                                .build())
                .withPropertyValues("named-locks.slow-hold=50ms")
                .run(app -> test.accept(app.getBean(NamedLockRegistry.class)));
    }
}
