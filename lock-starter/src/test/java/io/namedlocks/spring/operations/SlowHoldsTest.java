package io.namedlocks.spring.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class SlowHoldsTest {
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
    void aHandleThatItsThreadForgotIsCalledThat(CapturedOutput log) {
        withLocks(
                locks -> {
                    Thread forgetful =
                            new Thread(() -> locks.request("slow:leak").acquire(), "forgetful");
                    forgetful.start();
                    stuckUntilLogged(log, "lock 'slow:leak'");
                },
                "500ms");
        assertThat(log.getAll()).contains("'forgetful' has ended without closing the handle");
    }

    @Test
    void aFloodOfSlowHoldsIsCountedAndNotListed(CapturedOutput log) {
        withLocks(locks -> {
            List<HeldLock> holds = IntStream.range(0, 5_000)
                    .mapToObj(i -> Apps.occupy(locks, "slow:" + i))
                    .toList();
            stuckUntilLogged(log, "more holds have outlasted");
            holds.forEach(HeldLock::close);
        });
        assertThat(log.getAll().lines().filter(line -> line.contains("Slow hold")))
                .hasSizeLessThan(2_500);
    }

    private static void stuckUntilLogged(CapturedOutput log, String text) {
        Apps.eventually(() -> log.getAll().contains(text));
    }

    private static void withLocks(Consumer<NamedLockRegistry> test) {
        withLocks(test, "50ms");
    }

    private static void withLocks(Consumer<NamedLockRegistry> test, String slowHold) {
        Watched.app()
                .withPropertyValues("named-locks.slow-hold=" + slowHold)
                .run(app -> test.accept(app.getBean(NamedLockRegistry.class)));
    }
}
