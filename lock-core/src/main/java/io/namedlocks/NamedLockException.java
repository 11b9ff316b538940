package io.namedlocks;

import org.jspecify.annotations.Nullable;

/** The base of every failure to get or to keep a lock. */
public abstract class NamedLockException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the lock. */
    protected NamedLockException(String message) {
        super(message);
    }

    /** Takes a message that names the lock, and the cause. */
    protected NamedLockException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
