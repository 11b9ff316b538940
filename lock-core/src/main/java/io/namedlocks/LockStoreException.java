package io.namedlocks;

import org.jspecify.annotations.Nullable;

/** The store could not be reached, or refused. The body did not run. */
public class LockStoreException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the cause. */
    public LockStoreException(String message) {
        super(message);
    }

    /** Takes a message, and the client's own failure. */
    public LockStoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
