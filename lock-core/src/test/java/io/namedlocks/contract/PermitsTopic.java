package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A name with permits has at most so many holders, and follows every other rule. */
abstract class PermitsTopic extends Topic {
    /** Long enough for deadlock detection to have looked at a wait, also across nodes. */
    private static final Duration LONG_WAIT = Duration.ofMillis(2200);

    private LockRequest permits(int node, int permits) {
        return node(node).request(NAME).permits(permits);
    }

    @Test
    void letsInOneWaiterForEachReleaseInOrder() {
        List<HeldLock> holders =
                IntStream.range(0, 3).mapToObj(i -> hold(permits(i, 3))).toList();
        var first = queue(permits(1, 3));
        var second = queue(permits(0, 3));
        assertWaiting(first, second);
        assertThat(b().query(NAME).held()).hasSize(3).allSatisfy(info -> {
            assertThat(info.permits()).isEqualTo(3);
            assertThat(info.mode()).isEqualTo(LockMode.SHARED);
            assertThat(info.node()).startsWith("node-");
        });
        assertThat(b().query(NAME).pending()).hasSize(2);

        holders.get(2).close();
        HeldLock next = done(first);
        assertWaiting(second);
        holders.get(1).close();
        Stream.of(done(second), next, holders.get(0)).forEach(HeldLock::close);
    }

    @Test
    void reachesTheLimitAndNeverPassesIt() {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch full = new CountDownLatch(3);
        IntStream.range(0, 10)
                .mapToObj(i -> onThread("worker", () -> {
                    for (int round = 0; round < 20; round++) {
                        permits(i, 3).run(lock -> {
                            most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                            full.countDown();
                            full.await();
                            LockSupport.parkNanos(200_000);
                            inside.decrementAndGet();
                        });
                    }
                    return true;
                }))
                .toList()
                .forEach(Waits::done);
        assertThat(most).hasValue(3);
    }

    @Test
    void skipsOnlyWhileAllPermitsAreTaken() {
        HeldLock kept = hold(permits(0, 2));
        for (int i = 0; i < 5; i++) {
            HeldLock last = hold(permits(0, 2));
            assertThat(permits(1, 2).runIfAvailable(Topic::never)).isFalse();
            last.close();
            assertThat(permits(1, 2).runIfAvailable(lock -> {})).isTrue();
        }
        kept.close();
    }

    @Test
    void keepsBothLimitsWhileARollOutChangesTheNumber() {
        HeldLock small = hold(permits(0, 2));
        HeldLock large = hold(permits(1, 4));
        var third = queue(permits(1, 4));
        var fourth = queue(permits(1, 4));
        var smallAgain = queue(permits(0, 2));
        assertWaiting(third, fourth, smallAgain);

        small.close();
        done(third).close();
        done(fourth);
        assertWaiting(smallAgain);
        large.close();
        done(smallAgain).close();
        done(fourth).close();
    }

    @Test
    void countsPlainReadersAndExcludesWriters() {
        HeldLock reader = hold(a().request(NAME).shared());
        HeldLock counted = hold(permits(1, 2));
        var lateReader = queue(a().request(NAME).shared());
        var writer = queue(b().request(NAME));
        var behindWriter = queue(permits(0, 9));
        assertWaiting(lateReader, writer, behindWriter);

        counted.close();
        done(lateReader).close();
        assertWaiting(writer, behindWriter);
        reader.close();
        done(writer);
        assertWaiting(behindWriter);
        done(writer).close();
        done(behindWriter).close();
    }

    @Test
    void isExclusiveWithOnePermit() {
        try (HeldLock only = hold(permits(0, 1).shared())) {
            assertThat(only.mode()).isEqualTo(LockMode.EXCLUSIVE);
            assertThat(b().request(NAME).shared().runIfAvailable(Topic::never)).isFalse();
        }
    }

    @Test
    void losesAllHoldersToAThiefAndOneToAnOperator() {
        List<HeldLock> holders =
                IntStream.range(0, 3).mapToObj(i -> hold(permits(i, 3))).toList();
        var waiter = queue(permits(0, 3));
        assertThat(a().evict(NAME, holders.get(1).token())).isTrue();
        assertThat(done(waiter).isHeld()).isTrue();
        assertThat(holders).map(HeldLock::isHeld).containsExactly(true, false, true);

        b().request(NAME).steal().run(thief -> {
            assertThat(holders).noneMatch(HeldLock::isHeld);
            assertThat(done(waiter).isHeld()).isFalse();
        });
    }

    @Test
    void usesOnePermitForAReentryAndOneOfEachOfSeveralNames() {
        a().request(NAME, "second")
                .permits(2)
                .run(outer -> permits(0, 2).run(inner -> {
                    assertThat(b().query("").held()).map(LockInfo::name).containsExactlyInAnyOrder(NAME, "second");
                    assertThat(b().request(NAME, "second").permits(2).runIfAvailable(lock -> {}))
                            .isTrue();
                    assertThatThrownBy(() -> permits(0, 1).run(Topic::never)).isInstanceOf(DeadlockException.class);
                }));
    }

    @Test
    void seesNoDeadlockWhileARunningHolderCouldMakeRoom() {
        for (int other : new int[] {0, 1}) {
            HeldLock running = hold(permits(0, 2));
            var members = crossWaits(other, 1, LONG_WAIT);
            assertThat(members.stream().map(Waits::failure).filter(Objects::nonNull))
                    .isNotEmpty()
                    .hasOnlyElementsOfType(LockTimeoutException.class);
            running.close();
        }
    }

    @Test
    void failsOneMemberWhenEveryHolderIsInTheCycle() {
        for (int other : new int[] {0, 1}) {
            assertThat(crossWaits(other, 2, Waits.LIMIT).stream()
                            .map(Waits::failure)
                            .filter(Objects::nonNull))
                    .singleElement()
                    .isInstanceOf(DeadlockException.class);
        }
    }

    /** So many threads hold one of two permits and ask for a name, whose holder on {@code node} asks for a permit. */
    private List<CompletableFuture<Long>> crossWaits(int node, int holders, Duration timeout) {
        CyclicBarrier allHold = new CyclicBarrier(holders + 1);
        LockRequest other = node(node).request("other").timeout(timeout);
        List<CompletableFuture<Long>> members = new ArrayList<>();
        members.add(onThread(
                "owner",
                () -> other.call(lock -> {
                    allHold.await();
                    return permits(node, 2).timeout(timeout).call(HeldLock::token);
                })));
        for (int i = 0; i < holders; i++) {
            members.add(onThread(
                    "holder",
                    () -> permits(0, 2).call(lock -> {
                        allHold.await();
                        return a().request("other").timeout(timeout).call(HeldLock::token);
                    })));
        }
        return members;
    }

    @Test
    void findsADeadlockBehindAWaiterThatNeedsEveryHolderToLeave() {
        try (HeldLock running = hold(permits(1, 3));
                HeldLock mine = permits(0, 3).acquire()) {
            var writer = queue(b().request(NAME));
            assertThatThrownBy(permits(0, 3)::acquire).isInstanceOf(DeadlockException.class);
            assertThat(List.of(running, mine)).allMatch(HeldLock::isHeld);
            writer.cancel(false);
        }
    }

    @Test
    void refusesBadValuesBeforeAnythingIsTaken() {
        LockRequest request = a().request(NAME);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.permits(0))
                .withMessageContainingAll("permits", "0");
        assertThatIllegalArgumentException().isThrownBy(() -> request.permits(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.permits(1).steal())
                .withMessageContainingAll("permits", "steal");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.steal().permits(2))
                .withMessageContainingAll("permits", "steal");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.permits(2).mode(LockMode.EXCLUSIVE))
                .withMessageContaining("exclusive");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> request.maxWaiters(-1))
                .withMessageContaining("maxWaiters");
        assertThat(isFree(b(), NAME)).isTrue();
    }
}
