package io.namedlocks;

/** The request could not queue: it asked not to, or this node has reached its limit of waiters. */
public final class LockUnavailableException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the lock. */
    public LockUnavailableException(String message) {
        super(message);
    }
}
