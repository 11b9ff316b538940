package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import io.namedlocks.LockBody;
import io.namedlocks.LockLostException;
import io.namedlocks.NamedLockException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The future of an async request. Completing or cancelling it from outside withdraws a request that still waits. A running
 * body keeps its names until its own stage ends, whatever happens to this future.
 *
 * @param <R> a handle or a body's result; for "if available", wrapped in an {@code Optional} or an {@code Attempt}
 */
final class AsyncCall<R> extends CompletableFuture<R> {
    private final Hold hold;
    private final @Nullable LockBody<? extends CompletionStage<?>, ?> body;

    private AsyncCall(Hold hold, @Nullable LockBody<? extends CompletionStage<?>, ?> body) {
        this.hold = hold;
        this.body = body;
    }

    /** Starts a request that runs the body, or that gives a handle if there is none. */
    static <R> CompletableFuture<R> call(
            Request request, boolean ifAvailable, @Nullable LockBody<? extends CompletionStage<?>, ?> body) {
        AsyncCall<R> call = new AsyncCall<>(new Hold(request, ifAvailable, false), body);
        request.options.joins.forEach((name, taker) -> call.hold.ties().join(call.hold, name, taker));
        Wait wait = Wait.start(call.hold, call);
        if (wait == null) {
            call.settled(true);
        } else {
            wait.startTimer();
        }
        return call;
    }

    /** Goes on after the wait, on the caller's thread or on the executor. */
    void settled(boolean onCaller) {
        NamedLockException failure = hold.failure();
        if (failure != null) {
            CompletableFuture<Void> givenBack = Wait.giveBack(hold, failure);
            if (givenBack == null) {
                super.completeExceptionally(failure);
            } else {
                var unused = givenBack.thenRunAsync(() -> super.completeExceptionally(failure), hold.engine()::execute);
            }
        } else if (hold.wasSkipped()) {
            closeThen(() -> deliver(body == null ? Optional.empty() : Attempt.skip()));
        } else if (body == null) {
            handOver();
        } else if (onCaller) {
            hold.engine().execute(() -> runBody(body));
        } else {
            runBody(body);
        }
    }

    private void handOver() {
        if (hold.loss() != null || !deliver(hold.ifAvailable() ? Optional.of(hold) : hold)) {
            finish(null, null);
        }
    }

    private void runBody(LockBody<? extends CompletionStage<?>, ?> work) {
        if (isDone() || hold.loss() != null) {
            finish(null, null);
            return;
        }
        try {
            Objects.requireNonNull(work.apply(hold), "The body returned null in place of a stage")
                    .whenComplete(this::finish);
        } catch (Throwable failure) {
            finish(null, failure);
        }
    }

    private void finish(@Nullable Object result, @Nullable Throwable failure) {
        Throwable own = failure == null ? null : Futures.unwrap(failure);
        LockLostException loss = hold.loss();
        Throwable replaced = loss == null || hold.ties().settled ? null : Messages.lossOver(loss, own);
        Throwable outcome = replaced == null ? own : replaced;
        closeThen(() -> {
            if (outcome != null) {
                super.completeExceptionally(outcome);
            } else {
                deliver(hold.ifAvailable() ? Attempt.of(result) : result);
            }
        });
    }

    private void closeThen(Runnable completion) {
        hold.closeAsync().thenRun(completion);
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
