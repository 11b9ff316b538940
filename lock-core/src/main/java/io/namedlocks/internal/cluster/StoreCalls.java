package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.LockStore;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives every call to the store a time limit and one kind of failure. */
final class StoreCalls {
    private final LockStore store;
    private final Timing timing;
    private long reconnectedAt;
    private long renewedAt;

    StoreCalls(LockStore store, Timing timing, Scheduler clock) {
        this.store = store;
        this.timing = timing;
        this.reconnectedAt = clock.nanoTime() - timing.callTimeout();
        this.renewedAt = reconnectedAt;
    }

    /** Makes a call. One that throws counts as one that failed. */
    static <T> CompletableFuture<T> start(Supplier<CompletableFuture<T>> call) {
        try {
            return call.get();
        } catch (RuntimeException | Error e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /**
     * Makes a call that can be repeated. Its connection may have died while it was idle, so the call is made once more if it
     * fails at once, is dropped at another call's time-out, or gets no answer from a store that has renewed the lease meanwhile.
     */
    <T> CompletableFuture<T> limited(Scheduler scheduler, Supplier<CompletableFuture<T>> call) {
        long sentAt = scheduler.nanoTime();
        return once(scheduler, call).exceptionallyCompose(failure -> {
            boolean atOnce = scheduler.nanoTime() - sentAt < timing.callTimeout() / 3;
            return atOnce || mayBeOnlyTheConnection(sentAt)
                    ? once(scheduler, call)
                    : CompletableFuture.failedFuture(failure);
        });
    }

    /** Makes a call. If no answer comes in time, the connections are replaced and it fails with {@link LockStoreException}. */
    <T> CompletableFuture<T> once(Scheduler scheduler, Supplier<CompletableFuture<T>> call) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        long sentAt = scheduler.nanoTime();
        scheduler.unlessDone(answer, timing.callTimeout(), () -> {
            try {
                reconnect(sentAt, scheduler.nanoTime());
            } finally {
                answer.completeExceptionally(silence());
            }
        });
        var unused = start(call)
                .handle((value, cause) ->
                        cause == null ? answer.complete(value) : answer.completeExceptionally(failure(cause)));
        return answer;
    }

    /** Notes that a join or a renewal that was sent at this time has been answered. */
    synchronized void renewed(long sentAt) {
        renewedAt = sentAt - renewedAt > 0 ? sentAt : renewedAt;
    }

    /** Whether the store has answered a join or a renewal that was sent after this time. */
    synchronized boolean hasRenewedSince(long time) {
        return renewedAt - time > 0;
    }

    /** Whether the failure of a call that was sent at this time may be down to its connection, with the store itself well. */
    private synchronized boolean mayBeOnlyTheConnection(long sentAt) {
        return hasRenewedSince(sentAt) || (reconnectedAt - sentAt > 0 && reconnectedAt - sentAt < timing.callTimeout());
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
