package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.LockStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives every call to the store a time limit and one kind of failure. */
final class StoreCalls {
    private final LockStore store;
    private final Timing timing;
    private long reconnectedAt;

    StoreCalls(LockStore store, Timing timing, Scheduler clock) {
        this.store = store;
        this.timing = timing;
        this.reconnectedAt = clock.nanoTime() - timing.callTimeout();
    }

    /** Makes a call. One that throws counts as one that failed. */
    static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> call) {
        try {
            return call.get();
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Makes a call whose future fails, with {@link LockStoreException}, if no answer comes in time. */
    <T> CompletableFuture<T> limited(Scheduler scheduler, Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Future<?> timer = scheduler.schedule(() -> answer.completeExceptionally(silence()), timing.callTimeout());
        var unused = start(call).whenComplete((value, cause) -> {
            timer.cancel(false);
            if (cause == null) {
                answer.complete(value);
            } else {
                answer.completeExceptionally(failure(cause));
            }
        });
        return answer;
    }

    /** Replaces the connections after a call that was sent at this time got no answer, unless that has been done since. */
    void reconnect(long sentAt, long now) {
        synchronized (this) {
            if (sentAt - reconnectedAt < 0) {
                return;
            }
            reconnectedAt = now;
        }
        store.reconnect();
    }

    LockStoreException silence() {
        return problem("did not answer in time", null);
    }

    LockStoreException failure(Throwable cause) {
        Throwable own = Futures.unwrap(cause);
        return own instanceof LockStoreException known ? known : problem("failed: " + own, own);
    }

    LockStoreException problem(String what, @Nullable Throwable cause) {
        return new LockStoreException("The " + store.name() + " lock store " + what, cause);
    }
}
