package io.namedlocks;

/**
 * Work that runs under a lock and gives no result.
 *
 * @param <E> what the work may throw; the caller gets the same object
 */
@FunctionalInterface
public interface LockAction<E extends Throwable> {
    /** Does the work. */
    void accept(HeldLock lock) throws E;
}
