package io.namedlocks;

/** The lock was not granted within the request's time-out. */
public final class LockTimeoutException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the lock and its holders. */
    public LockTimeoutException(String message) {
        super(message);
    }
}
