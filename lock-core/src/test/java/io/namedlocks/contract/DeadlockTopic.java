package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A cycle of waits fails one member, and nothing else is called a deadlock. */
abstract class DeadlockTopic extends Topic {
    /** Long enough for detection to have looked at a wait, also across nodes. */
    private static final Duration LONG_WAIT = Duration.ofMillis(2200);

    @Test
    void failsOneOfFivePhilosophersOnOneNode() {
        assertOneFails(5, seat -> "a");
    }

    @Test
    void failsOneOfFivePhilosophersOnTwoNodes() {
        assertOneFails(5, seat -> seat % 2 == 0 ? "a" : "b");
    }

    private void assertOneFails(int seats, IntFunction<String> nodeOf) {
        AtomicLong cycleClosed = new AtomicLong();
        CyclicBarrier allHaveLeft = new CyclicBarrier(seats, () -> cycleClosed.set(System.nanoTime()));
        var meals = IntStream.range(0, seats)
                .mapToObj(seat ->
                        Philosophers.leftThenRight(nodes.get(nodeOf.apply(seat)), seat, seats, allHaveLeft::await))
                .toList();
        failure(CompletableFuture.anyOf(meals.toArray(CompletableFuture[]::new)));
        Duration stuck = Duration.ofNanos(System.nanoTime() - cycleClosed.get());

        List<Throwable> failures =
                meals.stream().map(Waits::failure).filter(Objects::nonNull).toList();
        assertThat(failures).singleElement().isInstanceOf(DeadlockException.class);
        DeadlockException deadlock = (DeadlockException) failures.get(0);
        assertThat(deadlock.cycle()).hasSize(seats);
        for (int seat = 0; seat < seats; seat++) {
            var member = new DeadlockException.Member(
                    nodes.nameOf(nodeOf.apply(seat)), Philosophers.name(seat), Philosophers.fork((seat + 1) % seats));
            assertThat(deadlock.cycle()).contains(member);
            assertThat(deadlock).hasMessageContainingAll(member.node(), member.thread(), member.waitsFor());
        }
        assertThat(stuck).isLessThan(Duration.ofSeconds(3));
    }

    @Test
    void findsACycleThatRunsThroughAWaiterAhead() {
        CompletableFuture<Void> reading = new CompletableFuture<>();
        CompletableFuture<Void> writerWaits = new CompletableFuture<>();
        var reader = onThread(
                "reader",
                () -> a().request("read").shared().call(lock -> {
                    reading.complete(null);
                    done(writerWaits);
                    return a().request("written").call(HeldLock::token);
                }));
        done(reading);
        var lateReader = onThread(
                "late-reader",
                () -> b().request("written").call(lock -> {
                    var unused = b().request("read").callAsync(writer -> completedFuture(null));
                    nodes.settle();
                    writerWaits.complete(null);
                    return b().request("read").shared().call(HeldLock::token);
                }));
        assertThat(Stream.of(failure(reader), failure(lateReader)).filter(Objects::nonNull))
                .singleElement()
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void countsAHandleAsItsThreadsUntilItIsDetached() {
        LockRequest request = a().request(NAME);
        try (HeldLock handle = request.acquire()) {
            assertThatThrownBy(request::acquire).isInstanceOf(DeadlockException.class);
            assertThat(handle.detach()).isSameAs(handle);
            assertThatThrownBy(request.timeout(LONG_WAIT)::acquire).isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void seesNoCycleThroughAnAsyncHold() {
        try (HeldLock async = hold(a().request("async"))) {
            var other = onThread(
                    "other",
                    () -> b().request("other")
                            .call(lock -> b().request(async.name()).call(HeldLock::token)));
            awaitWaiters("async", 1);
            assertThatThrownBy(a().request("other").timeout(LONG_WAIT)::acquire)
                    .isInstanceOf(LockTimeoutException.class);
            done(async.closeAsync());
            assertThat(done(other)).isPositive();
        }
    }

    @Test
    void neverCallsOrderedLockingADeadlockHoweverLongItWaits() {
        long end = System.nanoTime() + LONG_WAIT.toNanos();
        HeldLock last = hold(a().request("step:3"));
        var workers = IntStream.range(0, 10)
                .mapToObj(index -> onThread("worker", () -> {
                    Random random = new Random(index);
                    int rounds = 0;
                    for (; rounds < 3 || System.nanoTime() < end + SHORT.toNanos(); rounds++) {
                        descend(node(index), index % 4, random);
                    }
                    return rounds;
                }))
                .toList();
        assertThatThrownBy(b().request("step:3").timeout(LONG_WAIT)::acquire).isInstanceOf(LockTimeoutException.class);
        last.close();
        assertThat(workers).allSatisfy(worker -> assertThat(done(worker)).isPositive());
    }

    private static void descend(NamedLockRegistry node, int step, Random random) {
        if (step < 4) {
            node.request("step:" + step)
                    .mode(random.nextBoolean() ? LockMode.SHARED : LockMode.EXCLUSIVE)
                    .run(lock -> descend(node, step + 1 + random.nextInt(2), random));
        }
    }
}
