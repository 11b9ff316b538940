package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One fair queue a name, "if available", and fencing tokens. */
abstract class QueueingTopic extends Topic {

    @Test
    void grantsInOrderOfArrivalOneAtATime() {
        HeldLock holder = hold(a().request(NAME));
        List<CompletableFuture<HeldLock>> waiters = new ArrayList<>();
        for (int index : new int[] {1, 0, 0, 1, 1, 0}) {
            waiters.add(queue(node(index).request(NAME)));
        }
        while (!waiters.isEmpty()) {
            assertWaiting(waiters.toArray(CompletableFuture[]::new));
            holder.close();
            HeldLock next = done(waiters.remove(0));
            assertThat(next.token()).isGreaterThan(holder.token());
            holder = next;
        }
        holder.close();
    }

    @Test
    void grantsAdjacentSharedRequestsTogetherAndNeverPastAWaitingExclusiveOne() {
        HeldLock writer = hold(a().request(NAME));
        var firstReader = queue(b().request(NAME).shared());
        var secondReader = queue(a().request(NAME).mode(LockMode.SHARED));
        var nextWriter = queue(b().request(NAME));
        var lateReader = queue(a().request(NAME).shared());
        assertWaiting(firstReader, secondReader);

        writer.close();
        assertThat(List.of(done(firstReader), done(secondReader))).allMatch(HeldLock::isHeld);
        var laterReader = queue(b().request(NAME).shared());
        done(firstReader).close();
        assertWaiting(nextWriter, lateReader, laterReader);

        done(secondReader).close();
        assertThat(done(nextWriter).token())
                .isGreaterThan(done(firstReader).token())
                .isGreaterThan(done(secondReader).token());
        assertWaiting(lateReader, laterReader);

        done(nextWriter).close();
        List.of(done(lateReader), done(laterReader)).forEach(HeldLock::close);
    }

    @Test
    void keepsTheOrderOfALongQueue() {
        HeldLock holder = hold(a().request(NAME));
        List<Integer> order = new CopyOnWriteArrayList<>();
        List<Integer> asked = IntStream.range(0, 150).boxed().toList();
        var calls = asked.stream()
                .map(index -> b().request(NAME).callAsync(lock -> completedFuture(order.add(index))))
                .toList();
        holder.close();
        calls.forEach(Waits::done);
        assertThat(order).isEqualTo(asked);
    }

    @Test
    void skipsOnAConflictingHolderOrOnAnyWaiter() {
        HeldLock reader = hold(a().request(NAME).shared());
        for (NamedLockRegistry node : List.of(a(), b())) {
            LockRequest request = node.request(NAME);
            assertThat(request.runIfAvailable(Topic::never)).isFalse();
            assertThat(request.acquireIfAvailable()).isEmpty();
            Attempt<String> skipped = request.callIfAvailable(Topic::never);
            assertThat(skipped.skipped()).isTrue();
            assertThatThrownBy(skipped::value).isInstanceOf(NoSuchElementException.class);
            assertThat(request.shared().callIfAvailable(lock -> "read").value()).isEqualTo("read");
        }

        var writer = queue(b().request(NAME));
        assertThat(a().request(NAME).shared().runIfAvailable(Topic::never)).isFalse();
        assertThat(b().request(NAME).shared().runIfAvailable(Topic::never)).isFalse();
        assertThat(a().query().pending()).hasSize(1);

        reader.close();
        done(writer).close();
        assertThat(a().request(NAME).callIfAvailable(lock -> null).skipped()).isFalse();
    }

    @Test
    void givesAFreeNameToExactlyOneOfManyWhoAskIfAvailable() {
        List<LockRequest> requests = List.of(a().request(NAME), b().request(NAME));
        for (int round = 0; round < 5; round++) {
            var attempts = IntStream.range(0, 6)
                    .mapToObj(index -> requests.get(index % 2).acquireIfAvailableAsync())
                    .toList();
            List<HeldLock> winners =
                    attempts.stream().flatMap(attempt -> done(attempt).stream()).toList();
            assertThat(winners).hasSize(1);
            winners.get(0).close();
        }
    }

    @Test
    void raisesTheTokenAcrossNodesAndIdlePeriods() {
        List<Long> tokens = IntStream.range(0, 6)
                .mapToObj(index -> node(index).request(NAME).call(HeldLock::token))
                .toList();
        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token > 0 && token < 1L << 53);
    }

    @Test
    void neverLetsAWriterInBesideAnybodyUnderContention() {
        int writer = 1000;
        AtomicInteger inside = new AtomicInteger();
        List<Long> tokens = new ArrayList<>(); // Guarded by the lock under test alone.
        var workers = IntStream.range(0, 6)
                .mapToObj(index -> onThread("worker-" + index, () -> {
                    LockRequest request = node(index).request(NAME);
                    for (int round = 0; round < 15; round++) {
                        request.run(lock -> {
                            assertThat(inside.getAndAdd(writer)).isZero();
                            tokens.add(lock.token());
                            LockSupport.parkNanos(1);
                            inside.addAndGet(-writer);
                        });
                        request.shared().run(lock -> {
                            assertThat(inside.incrementAndGet()).isLessThan(writer);
                            LockSupport.parkNanos(1);
                            inside.decrementAndGet();
                        });
                    }
                    return null;
                }))
                .toList();
        workers.forEach(Waits::done);
        assertThat(tokens).hasSize(90).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void thousandsShareANameAndLeaveItInAnyOrder() {
        List<HeldLock> readers =
                new ArrayList<>(Stream.generate(a().request(NAME).shared()::acquireAsync).limit(2500).toList().stream()
                        .map(Waits::done)
                        .toList());
        var writer = queue(b().request(NAME));
        assertThat(b().query(NAME).held()).hasSize(2500);

        Collections.shuffle(readers, new Random(1));
        readers.stream().skip(1).forEach(HeldLock::closeAsync);
        assertWaiting(writer);
        assertThat(b().query(NAME).held())
                .extracting(LockInfo::token)
                .containsExactly(readers.get(0).token());
        readers.get(0).close();
        done(writer).close();
    }
}
