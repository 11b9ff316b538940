package io.namedlocks.internal.engine;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockListener.WaitOutcome;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A request that was not settled on the spot: its time-out, its place in the node's count of waiters, and its report. */
final class Wait implements Runnable, Callable<Boolean> {
    private static final long GIVE_BACK_PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long LATE = TimeUnit.MILLISECONDS.toNanos(50);

    private final Hold hold;
    private final long askedAt;
    private final @Nullable AsyncCall<?> asyncCall;
    private final @Nullable CompletableFuture<Void> over;
    private @Nullable Future<?> timer;
    private boolean ended;

    private Wait(Hold hold, long askedAt, @Nullable AsyncCall<?> asyncCall, @Nullable CompletableFuture<Void> over) {
        this.hold = hold;
        this.askedAt = askedAt;
        this.asyncCall = asyncCall;
        this.over = over;
    }

    /**
     * Starts a hold.
     *
     * @param asyncCall what to wake when the wait ends, or null to unpark the hold's thread
     * @return null if the hold is settled and reported; else a wait that will wake once, and must then be ended
     */
    static @Nullable Wait start(Hold hold, @Nullable AsyncCall<?> asyncCall) {
        long askedAt = hold.sinceNanos;
        CompletionStage<?> signal = hold.options.signal;
        CompletableFuture<Void> over = signal == null ? null : listen(hold, signal);
        hold.start();
        if (over == null && !hold.isPending()) {
            report(hold, hold.sinceNanos - askedAt);
            return null;
        }
        Wait wait = new Wait(hold, askedAt, asyncCall, over);
        Engine engine = hold.engine();
        if (engine.waiters.incrementAndGet() > engine.maxWaiters) {
            hold.fail(Messages.tooManyWaiters(hold));
        } else if (engine.isClosed()) {
            hold.abort(Messages.SHUTDOWN, null);
        }
        if (hold.isPending() && hold.isReported()) {
            engine.listeners.tell(listener -> listener.waitStarted(hold.view()));
        }
        if (hold.watch(wait)) {
            return wait;
        }
        wait.end();
        return null;
    }

    /** An either-stage is taken off a long-lived signal once its other side completes, so nothing piles up there. */
    private static CompletableFuture<Void> listen(Hold hold, CompletionStage<?> signal) {
        CompletableFuture<Void> over = new CompletableFuture<>();
        var unused = over.runAfterEither(signal, () -> {})
                .whenComplete((nothing, cause) ->
                        hold.abort("its signal completed", cause == null ? null : Futures.unwrap(cause)));
        return over;
    }

    /**
     * Frees the names that a failed request had taken, and returns what its caller should wait for, if anything. That is
     * the store's confirmation, but not for long: the request's deadline may have passed already.
     */
    static @Nullable CompletableFuture<Void> giveBack(Hold hold, Throwable failure) {
        CompletableFuture<Void> confirmed = hold.release();
        if (confirmed == null || failure instanceof LockStoreException) {
            return null;
        }
        CompletableFuture<Void> limited = confirmed.copy();
        hold.engine().scheduler().unlessDone(limited, GIVE_BACK_PATIENCE, () -> limited.complete(null));
        return limited;
    }

    /** Nanoseconds until the time-out. */
    private long remaining() {
        return hold.options.timeoutNanos - waited();
    }

    private long waited() {
        return hold.engine().scheduler().nanoTime() - askedAt;
    }

    /** Arms the time-out. */
    synchronized void startTimer() {
        if (!ended && hold.options.timeoutNanos != Options.UNLIMITED) {
            timer = hold.engine().scheduler().schedule(this, remaining());
        }
    }

    /** The time-out. */
    @Override
    public void run() {
        try {
            Ticket ticket = hold.awaited();
            if (hold.isPending()) {
                hold.fail(Messages.timedOut(hold, ticket, remaining() < -LATE));
            }
        } catch (Error e) {
            hold.cutShort(false);
        }
    }

    /** The time-out, in the form that a timer keeps without a wrapper. */
    @Override
    public Boolean call() {
        run();
        return true;
    }

    /** May be called again after an error. */
    void wake() {
        if (asyncCall == null) {
            LockSupport.unpark(hold.thread());
        } else {
            asyncCall.goOn(() -> {
                if (end()) {
                    asyncCall.settled(false);
                }
            });
        }
    }

    /** Returns false if it had been ended. */
    boolean end() {
        synchronized (this) {
            if (ended) {
                return false;
            }
            ended = true;
            if (timer != null) {
                timer.cancel(false);
            }
        }
        if (over != null) {
            over.complete(null);
        }
        hold.engine().waiters.decrementAndGet();
        if (hold.isReported()) {
            report(hold, waited());
        }
        return true;
    }

    private static void report(Hold hold, long nanos) {
        if (!hold.isReported()) {
            return;
        }
        if (hold.wasSkipped()) {
            hold.engine().listeners.tell(listener -> listener.skipped(hold.view()));
        } else {
            WaitOutcome outcome = outcomeOf(hold.failure());
            hold.engine().listeners.tell(listener -> listener.waitEnded(hold.view(), outcome, nanos));
        }
    }

    private static WaitOutcome outcomeOf(@Nullable NamedLockException failure) {
        if (failure == null) {
            return WaitOutcome.ACQUIRED;
        } else if (failure instanceof LockTimeoutException) {
            return WaitOutcome.TIMEOUT;
        } else if (failure instanceof LockAbortedException) {
            return WaitOutcome.ABORTED;
        }
        return failure instanceof DeadlockException ? WaitOutcome.DEADLOCK : WaitOutcome.ERROR;
    }
}
