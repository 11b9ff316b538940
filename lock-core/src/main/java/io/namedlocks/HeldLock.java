package io.namedlocks;

import io.namedlocks.internal.engine.ThreadHolds;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A granted request. Everything that a holder did before releasing a name happens-before the next grant of that name in
 * the same JVM. All methods may be called from any thread.
 */
public interface HeldLock extends AutoCloseable {
    /** The innermost hold among this thread's running {@code call}, {@code run} and annotated bodies. */
    static Optional<HeldLock> current() {
        return ThreadHolds.innermostScope();
    }

    /** The name, or the first of {@link #names()}. */
    String name();

    /** The names, without duplicates, in the order in which they were taken. */
    List<String> names();

    /** The mode that was asked for. */
    LockMode mode();

    /**
     * The fencing token of {@link #name()}: positive, below 2<sup>53</sup>, and for an exclusive grant above that of every
     * earlier grant of the name. A resource that refuses tokens lower than the last it saw is safe from a holder that has
     * lost its lock and does not know yet.
     */
    long token();

    /**
     * The fencing token of one of {@link #names()}.
     *
     * @throws IllegalArgumentException if the name is not one of them
     */
    long token(String name);

    /** Whether the lock is neither closed nor lost. Once false it stays false. Does no I/O. */
    boolean isHeld();

    /**
     * Returns normally if the lock is held.
     *
     * @throws LockLostException if it was lost
     * @throws IllegalStateException if it was closed
     */
    void checkHeld();

    /** Completes, on the registry's executor, if the lock is lost. Never completes after an ordinary release. */
    CompletionStage<LockLostException> lost();

    /**
     * Frees a handle from the thread and the transaction that took it, before it is passed to another thread. Until then
     * deadlock detection counts it as that thread's.
     *
     * @return this handle
     * @throws IllegalStateException if the lock belongs to a running body, or was joined by re-entry
     */
    HeldLock detach();

    /**
     * Releases the lock and, on a shared store, waits for the store to confirm. A store that does not answer fails
     * nothing: the release is retried in the background. Closing again does nothing.
     */
    @Override
    void close();

    /** As {@link #close()}, without blocking. The stage never fails. */
    CompletionStage<Void> closeAsync();
}
