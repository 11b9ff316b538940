package io.namedlocks;

/**
 * The caller's transaction has read something older than the lock, so work under the lock could overwrite what earlier
 * holders committed. Nothing new is held, and the body has not run.
 */
public final class StaleSnapshotException extends NamedLockException {

    private static final long serialVersionUID = 1L;

    /** Takes a message that names the lock, what is stale and the fixes. */
    public StaleSnapshotException(String message) {
        super(message);
    }
}
