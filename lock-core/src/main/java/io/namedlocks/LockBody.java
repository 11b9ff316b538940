package io.namedlocks;

import org.jspecify.annotations.Nullable;

/**
 * Work that runs under a lock and gives a result.
 *
 * @param <T> the result
 * @param <E> what the work may throw; the caller gets the same object
 */
@FunctionalInterface
public interface LockBody<T extends @Nullable Object, E extends Throwable> {
    /** Does the work. */
    T apply(HeldLock lock) throws E;
}
