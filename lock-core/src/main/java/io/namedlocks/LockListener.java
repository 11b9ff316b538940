package io.namedlocks;

import org.jspecify.annotations.Nullable;

/**
 * Hears what this node's requests do. Methods run on the requesting thread or on the registry's executor, and should be
 * quick. What they throw is logged and changes nothing. A request that only re-enters a hold is not reported.
 */
public interface LockListener {
    /** How a wait ended. */
    enum WaitOutcome {
        /** The lock was granted. */
        ACQUIRED,
        /** {@link LockTimeoutException}. */
        TIMEOUT,
        /** {@link LockAbortedException}, or a cancelled future. */
        ABORTED,
        /** {@link DeadlockException}. */
        DEADLOCK,
        /** Any other failure. */
        ERROR
    }

    /** The request was not granted on the spot. On a shared store that is every request. Runs on the caller's thread. */
    default void waitStarted(LockUse use) {}

    /** The request was granted or failed, after this long. */
    default void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {}

    /** An "if available" request was skipped. This comes in place of {@link #waitEnded}. */
    default void skipped(LockUse use) {}

    /** The hold ended after this long: by a loss if there is a reason, else by release. Comes once a hold. */
    default void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {}
}
