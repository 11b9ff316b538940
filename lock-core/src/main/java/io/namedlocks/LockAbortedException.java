package io.namedlocks;

import org.jspecify.annotations.Nullable;

/** The wait was given up because of a signal, an interrupt or shutdown. An interrupt keeps its flag. */
public final class LockAbortedException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Takes a message that names the lock, and the signal's failure if it had one. */
    public LockAbortedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
