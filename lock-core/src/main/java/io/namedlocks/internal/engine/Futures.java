package io.namedlocks.internal.engine;

import io.namedlocks.LockAbortedException;
import io.namedlocks.LockBody;
import io.namedlocks.LockStoreException;
import io.namedlocks.spi.LockScope;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Waiting for stages. Null stands for one that is already over, so that the in-process path allocates none. */
public final class Futures {
    /** A full heap can break a chain of stages, so no wait for one is without a limit. */
    public static final long LAST_LIMIT_OF_RELEASE = 10_000_000_000L;

    private Futures() {}

    static @Nullable CompletableFuture<Void> both(
            @Nullable CompletableFuture<Void> one, @Nullable CompletableFuture<Void> other) {
        return one == null ? other : other == null ? one : CompletableFuture.allOf(one, other);
    }

    /** Waits for a release's confirmation. An interrupt does not end the wait, and keeps its flag. */
    public static void join(@Nullable CompletableFuture<Void> confirmation) {
        if (confirmation != null) {
            var unused = awaitEnd(confirmation, LAST_LIMIT_OF_RELEASE);
        }
    }

    /** Returns whether the stage has ended within the limit. An interrupt does not end the wait, and keeps its flag. */
    public static boolean awaitEnd(CompletableFuture<?> stage, long nanos) {
        long start = System.nanoTime();
        return uninterruptibly(() -> {
            try {
                stage.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                return true;
            } catch (ExecutionException | TimeoutException | CancellationException e) {
                return stage.isDone();
            }
        });
    }

    /** A wait that can be begun again. */
    public interface Interruptible {
        boolean await() throws InterruptedException;
    }

    /** Waits again after each interrupt, and sets the flag at the end if there was one. */
    public static boolean uninterruptibly(Interruptible wait) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.await();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waits for a store's answer, which has a time limit of its own. This one is for when an error has cut that short. */
    public static <T> T await(CompletableFuture<T> answer, long nanos) {
        try {
            return answer.get(nanos, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new LockStoreException("The lock store did not answer in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LockAbortedException("Interrupted while waiting for the lock store", e);
        } catch (ExecutionException e) {
            Throwable cause = Objects.requireNonNull(e.getCause());
            throw new LockStoreException(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** The failure that a dependent stage has wrapped. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Starts an async body as a step of its scope. What it throws comes through the stage. */
    public static <S extends CompletionStage<?>> CompletionStage<?> start(LockScope scope, LockBody<S, ?> body) {
        CompletionStage<?>[] stage = new CompletionStage<?>[1];
        scope.runStep(() -> {
            try {
                stage[0] = Objects.requireNonNull(body.apply(scope), "The body returned null in place of a stage");
            } catch (Throwable failure) {
                stage[0] = CompletableFuture.failedFuture(failure);
            }
        });
        return stage[0];
    }
}
