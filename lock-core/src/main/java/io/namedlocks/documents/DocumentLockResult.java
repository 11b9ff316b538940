package io.namedlocks.documents;

/**
 * The answer to a request for a document.
 *
 * @param acquired whether the lock was taken or renewed
 * @param lock the caller's lock if so, else the one that is in the way
 */
public record DocumentLockResult(boolean acquired, DocumentLock lock) {}
