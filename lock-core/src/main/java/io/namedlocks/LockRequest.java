package io.namedlocks;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A request for one or more names. Immutable, reusable and safe to share: each option returns a new request.
 *
 * <p>Each name has one first-in, first-out queue. Blocking methods answer an interrupt with
 * {@link LockAbortedException} and keep the flag. Inside a body, a blocking request by the same thread for the same name
 * joins the hold.
 *
 * <p>Async methods have their place in this node's queue when they return, and occupy no thread while they wait.
 * Cancelling the future withdraws a waiting request; it never frees a name under a running body.
 */
public interface LockRequest {
    /** Sets the mode. The default is {@link LockMode#EXCLUSIVE}. */
    LockRequest mode(LockMode mode);

    /** Sets the mode to {@link LockMode#SHARED}. */
    default LockRequest shared() {
        return mode(LockMode.SHARED);
    }

    /**
     * Lets at most this many hold each name at once, across the cluster. The request is shared, but also waits while it would
     * be one of more holders than it, or any present holder, has asked for. {@code permits(1)} is exclusive. Not with
     * {@link #steal()}.
     */
    LockRequest permits(int permits);

    /**
     * Fails with {@link LockUnavailableException}, instead of queueing, if this many already wait for a name on this node.
     * With 0 the request never queues.
     */
    LockRequest maxWaiters(int maxWaiters);

    /** Sets the longest wait, for all names together and store I/O included. It must be positive. */
    LockRequest timeout(Duration timeout);

    /** Waits without a time limit. */
    LockRequest waitForever();

    /** Gives up the wait, with {@link LockAbortedException}, when the stage completes. No effect once granted. */
    LockRequest signal(CompletionStage<?> signal);

    /** Evicts the holders and goes to the head of the queue. Not with shared mode, permits, a signal or "if available". */
    LockRequest steal();

    /** Counts the hold as lost, and frees its names, once it has lasted this long. Off by default. */
    LockRequest maxHold(Duration maxHold);

    /** Sets whether a loss interrupts the thread of a running body. The default is true. */
    LockRequest interruptOnLoss(boolean interrupt);

    /**
     * Says that the lock guards nothing that the body reads through the caller's transaction or persistence context. An
     * older snapshot is then no {@link StaleSnapshotException}, and loaded entities are not brought up to date.
     */
    LockRequest staleReadsOk();

    /** Sets the low-cardinality name under which meters count this request. */
    LockRequest label(String label);

    /** Sets the owner that queries and messages show. The default is the name of the calling thread. */
    LockRequest owner(String owner);

    /**
     * Waits for the lock, runs the body and releases.
     *
     * @throws LockTimeoutException if the wait passed its time-out
     * @throws LockAbortedException on a signal, an interrupt or shutdown
     * @throws DeadlockException if the wait could never end
     * @throws LockStoreException if the store can't be reached
     * @throws LockLostException if the lock was lost before the body ended, even if the body returned
     */
    <T extends @Nullable Object, E extends Throwable> T call(LockBody<T, E> body) throws E;

    /** As {@link #call}, but skips the body if the lock can't be granted without queueing. */
    <T extends @Nullable Object, E extends Throwable> Attempt<T> callIfAvailable(LockBody<T, E> body) throws E;

    /** As {@link #call}, for a body without a result. */
    <E extends Throwable> void run(LockAction<E> body) throws E;

    /** As {@link #callIfAvailable}, for a body without a result. Returns whether the body ran. */
    <E extends Throwable> boolean runIfAvailable(LockAction<E> body) throws E;

    /** Waits for the lock as {@link #call} does, and returns a handle that the caller must close. */
    HeldLock acquire();

    /** As {@link #acquire}, but empty if the lock can't be granted without queueing. */
    Optional<HeldLock> acquireIfAvailable();

    /** Starts the body on the registry's executor once the lock is granted, and holds it until the body's stage ends. */
    <T extends @Nullable Object> CompletableFuture<T> callAsync(LockBody<? extends CompletionStage<T>, ?> body);

    /** As {@link #callAsync}, but skips the body if the lock can't be granted without queueing. */
    <T extends @Nullable Object> CompletableFuture<Attempt<T>> callIfAvailableAsync(
            LockBody<? extends CompletionStage<T>, ?> body);

    /** Completes with a handle that belongs to no thread, and that the caller must close. */
    CompletableFuture<HeldLock> acquireAsync();

    /** As {@link #acquireAsync}, but empty if the lock can't be granted without queueing. */
    CompletableFuture<Optional<HeldLock>> acquireIfAvailableAsync();
}
