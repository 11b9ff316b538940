package io.namedlocks.documents;

import org.jspecify.annotations.Nullable;

/**
 * The work that {@link DocumentLocks#write} protects. It must be done when it returns.
 *
 * @param <T> the result
 * @param <E> what it may throw, which reaches the caller as the same object
 */
@FunctionalInterface
public interface DocumentSave<T extends @Nullable Object, E extends Throwable> {
    /** Saves the document. The lock carries this save's {@link DocumentLock#token()}. */
    T apply(DocumentLock lock) throws E;
}
