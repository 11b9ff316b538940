package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Each way of giving up a wait lets those behind go on. */
abstract class WithdrawalTopic extends Topic {

    @Test
    void timesOutWithAMessageThatNamesTheLockItsHolderAndItsWaiters() {
        try (HeldLock holder = hold(a().request(NAME).owner("the-holder"))) {
            LockRequest request = b().request(holder.name()).timeout(Duration.ofSeconds(1));
            long start = System.nanoTime();
            var async = request.acquireAsync();
            Throwable blocking = catchThrowable(() -> request.run(Topic::never));
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
            assertThat(List.of(blocking, failure(async)))
                    .allSatisfy(thrown -> assertThat(thrown)
                            .isInstanceOf(LockTimeoutException.class)
                            .hasMessageContainingAll(NAME, "the-holder", nodes.nameOf("a"))
                            .hasMessageFindingMatch("for [\\d.]+ m?s.*[12] waiting"));
        }
    }

    @Test
    void letsThoseBehindGoOnATimeOut() {
        withdraws(
                request -> request.timeout(Duration.ofSeconds(1)).acquireAsync(),
                waiter -> {},
                LockTimeoutException.class);
    }

    @Test
    void letsThoseBehindGoOnASignal() {
        CompletableFuture<Void> signal = new CompletableFuture<>();
        withdraws(
                request -> onThread("writer", request.waitForever().signal(signal)::acquire),
                waiter -> signal.complete(null),
                LockAbortedException.class);
    }

    @Test
    void letsThoseBehindGoOnACancelledFuture() {
        withdraws(LockRequest::acquireAsync, waiter -> waiter.cancel(false), CancellationException.class);
    }

    @Test
    void letsThoseBehindGoOnAnInterruptAndKeepsTheFlag() {
        withdraws(
                request -> onThread("writer", () -> {
                    try {
                        return request.acquire();
                    } finally {
                        assertThat(Thread.interrupted()).isTrue();
                    }
                }),
                Waits.Worker::interrupt,
                LockAbortedException.class);
    }

    /** A writer waits between two readers, so that the second is granted only by the writer's leaving. */
    private <F extends CompletableFuture<HeldLock>> void withdraws(
            Function<LockRequest, F> ask, Consumer<F> giveUp, Class<? extends Throwable> outcome) {
        try (HeldLock reader = hold(a().request(NAME).shared())) {
            F writer = ask.apply(b().request(NAME));
            eventually(
                    () -> assertThat(writer.isDone() || !b().query().pending().isEmpty())
                            .isTrue());
            var behind = List.of(
                    queue(a().request(NAME).shared()), queue(b().request(NAME).shared()));
            giveUp.accept(writer);
            assertThat(failure(writer)).isInstanceOf(outcome);
            behind.forEach(waiter -> done(waiter).close());
            assertThat(reader.isHeld()).isTrue();
        }
    }

    @Test
    void doesNotStartOnAnEarlierSignalOrInterrupt() {
        IOException cause = new IOException("client went away");
        assertThatThrownBy(() -> a().request(NAME).signal(failedFuture(cause)).run(Topic::never))
                .isInstanceOf(LockAbortedException.class)
                .hasMessageContaining(NAME)
                .hasCause(cause);
        LockRequest request = a().request(NAME);
        assertThat(done(onThread("interrupted", () -> {
                    Thread.currentThread().interrupt();
                    assertThatThrownBy(() -> request.run(Topic::never)).isInstanceOf(LockAbortedException.class);
                    return Thread.interrupted();
                })))
                .isTrue();
    }

    @Test
    void ignoresASignalOnceTheBodyHasStarted() {
        CompletableFuture<Void> signal = new CompletableFuture<>();
        a().request(NAME).signal(signal).run(lock -> {
            signal.complete(null);
            assertThat(isFree(b(), NAME)).isFalse();
            assertThat(lock.isHeld()).isTrue();
        });
    }

    @Test
    void refusesWaitersPastTheLimitAndTakesThemAgainLater() {
        nodes.configure(builder -> builder.maxWaiters(2));
        HeldLock holder = hold(a().request(NAME));
        var waiters = List.of(queue(b().request(NAME)), queue(b().request(NAME)));
        assertThatThrownBy(() -> b().request(NAME).run(Topic::never))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll(NAME, "maxWaiters");
        holder.close();
        done(waiters.get(0));
        var later = queue(b().request(NAME));
        waiters.forEach(waiter -> done(waiter).close());
        done(later).close();
    }
}
