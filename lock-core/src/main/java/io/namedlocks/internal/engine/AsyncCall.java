package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import io.namedlocks.LockBody;
import io.namedlocks.NamedLockException;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.TransactionLocks;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async request. Completing or cancelling it from outside withdraws a request that still waits. A running
 * body keeps its names until its own work ends, whatever happens to this future.
 *
 * @param <R> a handle or a body's result, which may be wrapped in an {@code Optional} or an {@code Attempt}
 */
final class AsyncCall<R> extends CompletableFuture<R> {
    /**
     * What to run under the lock.
     *
     * @param asAttempt whether its result is wrapped
     * @param ended completes when the call has let go of its hold, for the next branch of its transaction
     */
    private record Work(
            LockBody<? extends CompletionStage<?>, ?> body,
            Guard.Caller caller,
            boolean asAttempt,
            @Nullable CompletableFuture<Void> ended) {}

    private final Hold hold;

    /** As {@link Hold#nextToRepair}. */
    private @Nullable AsyncCall<?> nextToFail;

    /** Null for a handle. */
    private final @Nullable Work work;

    private AsyncCall(Hold hold, @Nullable Work work) {
        this.hold = hold;
        this.work = work;
    }

    static <R> CompletableFuture<R> acquire(Request request, boolean ifAvailable) {
        AsyncCall<R> call = new AsyncCall<>(new Hold(request, ifAvailable, false), null);
        call.start(Guard.Caller.NONE);
        return call;
    }

    static <R> CompletableFuture<R> call(
            Request request,
            boolean ifAvailable,
            boolean asAttempt,
            Guard.Caller caller,
            LockBody<? extends CompletionStage<?>, ?> body) {
        Objects.requireNonNull(body, "body");
        Hold hold = new Hold(request, ifAvailable, false);
        List<TransactionLocks> open = caller.transactions().open();
        CompletableFuture<Void> ended = open.isEmpty() ? null : new CompletableFuture<>();
        AsyncCall<R> call = new AsyncCall<>(hold, new Work(body, caller, asAttempt, ended));
        if (ended == null || hold.names.stream().anyMatch(name -> request.isHeldBy(caller.enclosing(), name))) {
            call.start(caller);
        } else {
            call.startAfter(((Transaction) open.get(0)).turn(hold, ended), caller);
        }
        return call;
    }

    private void startAfter(CompletableFuture<Void> turn, Guard.Caller caller) {
        if (turn.isDone()) {
            start(caller);
            return;
        }
        CompletableFuture<Void> over = turn.copy();
        hold.engine().scheduler().unlessDone(over, hold.options.timeoutNanos, () -> {
            hold.fail(() -> Messages.branchTimedOut(hold));
            over.complete(null);
        });
        var unused = over.thenRunAsync(() -> start(caller), hold.engine()::execute);
    }

    private void start(Guard.Caller caller) {
        try {
            Sharing.join(hold, (Scope) caller.enclosing(), caller.transactions());
            StaleSnapshotException stale = Transaction.staleFor(hold, caller.transactions());
            if (stale != null) {
                hold.fail(stale);
            }
            Wait wait = Wait.start(hold, this);
            if (wait == null) {
                settled(!caller.inline());
            } else {
                wait.startTimer();
            }
        } catch (Error e) {
            cutShort();
            throw e;
        }
    }

    /** Runs the next step on an executor. */
    void goOn(Runnable step) {
        try {
            (hold.hasFailed() ? hold.engine().failures : (Executor) hold.engine()::execute).execute(() -> {
                try {
                    step.run();
                } catch (Error e) {
                    cutShort();
                }
            });
        } catch (Error e) {
            cutShort();
        }
    }

    /** Leaves it to {@link Recovery} to free the names and fail this future. */
    void cutShort() {
        hold.cutShort(true);
        Engine engine = hold.options.engine;
        synchronized (engine) {
            if (nextToFail == null) {
                nextToFail = engine.toFail != null ? engine.toFail : this;
                engine.toFail = this;
            }
        }
    }

    /** Fails the first of an engine's calls that were cut short, and returns whether there was one. */
    static boolean failNextOf(Engine engine) {
        AsyncCall<?> call;
        synchronized (engine) {
            call = engine.toFail;
        }
        if (call == null) {
            return false;
        }
        NamedLockException failure = Messages.aborted(call.hold, Messages.ERROR, null);
        engine.failures.execute(() -> call.failEarly(failure));
        synchronized (engine) {
            if (call.equals(engine.toFail)) {
                engine.toFail = call.equals(call.nextToFail) ? null : call.nextToFail;
            }
        }
        return true;
    }

    /** Goes on after the wait. {@code hop} is true on a thread that must not run the body. */
    void settled(boolean hop) {
        NamedLockException failure = hold.failure();
        if (work != null && hold.isGranted()) {
            failure =
                    Transaction.staleFor(hold, work.caller().transactions()); // Another branch may have read meanwhile.
        }
        if (failure != null) {
            end(Wait.giveBack(hold, failure), null, failure);
        } else if (hold.wasSkipped()) {
            end(hold.release(), work == null ? Optional.empty() : Attempt.skip(), null);
        } else if (work == null) {
            handOver();
        } else if (hop) {
            goOn(() -> settled(false));
        } else {
            Transaction.keepFor(work.caller().transactions(), hold);
            new AsyncScope(hold, (AsyncScope) work.caller().enclosing(), this).run(work.body());
        }
    }

    private void handOver() {
        Handle handle = new Handle(hold);
        Loss loss = hold.loss();
        if (loss != null || !deliver(hold.ifAvailable() ? Optional.of(handle) : handle)) {
            end(hold.release(), null, loss == null ? null : loss.get());
        }
    }

    void failEarly(NamedLockException failure) {
        super.completeExceptionally(failure);
    }

    /** The body's work is over. */
    void finish(@Nullable Object result, @Nullable Throwable failure) {
        end(hold.release(), Objects.requireNonNull(work).asAttempt() ? Attempt.of(result) : result, failure);
    }

    private void end(@Nullable CompletableFuture<Void> released, @Nullable Object result, @Nullable Throwable failure) {
        if (work != null && work.ended() != null) {
            work.ended().complete(null);
        }
        Runnable report = () -> {
            if (failure != null) {
                super.completeExceptionally(failure);
            } else {
                deliver(result);
            }
        };
        if (released == null) {
            report.run();
        } else {
            var unused = released.thenRun(() -> goOn(report));
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Request's signatures tie R to the body and to "if available"
    private boolean deliver(@Nullable Object result) {
        return super.complete((R) result);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return withdrawIf(super.cancel(mayInterruptIfRunning));
    }

    @Override
    public boolean complete(R value) {
        return withdrawIf(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        return withdrawIf(super.completeExceptionally(failure));
    }

    private boolean withdrawIf(boolean ended) {
        if (ended) {
            hold.abort("its future was cancelled", null);
        }
        return ended;
    }
}
