package io.namedlocks;

/** The lock was taken from its holder. Somebody else may hold it now. */
public final class LockLostException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Why a lock was lost. */
    public enum Reason {
        /** Another request stole it. */
        STOLEN,
        /** This node could not renew its lease in time, or the store dropped the lease. */
        LEASE_EXPIRED,
        /** The hold outlasted its {@code maxHold}. */
        MAX_HOLD,
        /** An operator evicted the holder. */
        EVICTED,
        /** The registry closed, and the holder did not finish within the grace period. */
        SHUTDOWN
    }

    private final Reason reason;

    /** Takes a message that names the lock, and the reason. */
    public LockLostException(String message, Reason reason) {
        super(message);
        this.reason = reason;
    }

    /** Why the lock was lost. */
    public Reason reason() {
        return reason;
    }
}
