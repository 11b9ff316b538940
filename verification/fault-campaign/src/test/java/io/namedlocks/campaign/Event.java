package io.namedlocks.campaign;

import io.namedlocks.DeadlockException;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;

/**
 * One line of a history. Times are {@link System#nanoTime()}, which on Linux is one clock for all processes.
 *
 * <p>A hold believed itself valid from {@code ended} to {@code validUntil}. The first is read after the grant, and the
 * second <em>before</em> an {@code isHeld()} that said yes. So a freeze at any point can only make the span too short.
 *
 * @param process the worker; a restarted node is a new one
 * @param limit the milliseconds within which the request must end; 0 if the line is not a request of its own
 * @param ended when the wait ended; 0 if it never did
 * @param validUntil 0 if it was never seen to be valid
 * @param wrote the count that the resource acknowledged, or 0
 */
record Event(
        int process,
        Kind kind,
        Outcome outcome,
        int name,
        int limit,
        long asked,
        long ended,
        long validUntil,
        long token,
        int wrote) {
    enum Kind {
        EXCLUSIVE,
        SHARED,
        LEADER,
        /** The body of a document's save. */
        SAVE,
        /** A document lock, valid until its unlock is sent. The token tells the user. */
        CHECKOUT,
        /** A round of a timetable. The token is its scheduled instant. */
        CRON_ROUND,
        INTERVAL_ROUND,
        /** The process did not run from {@code asked} to {@code ended}. */
        STALL,
        /** The process ran until {@code validUntil}. */
        LIFE,
        // Workers of the last release write the kinds above by their positions.
        TWO_PERMITS,
        THREE_PERMITS;

        /** How many holders a hold of this kind accepts. */
        int permits() {
            return switch (this) {
                case SHARED -> Integer.MAX_VALUE;
                case TWO_PERMITS -> 2;
                case THREE_PERMITS -> 3;
                default -> 1;
            };
        }
    }

    enum Outcome {
        OPEN,
        GRANTED,
        SKIPPED,
        TIMED_OUT,
        WITHDRAWN,
        LOST,
        DEADLOCK,
        STORE_FAILED,
        /** Granted, and contradicted while still valid: the resource had seen a higher token, or the document was not the user's. */
        CONTRADICTED,
        /** An exception that the API does not allow for. */
        UNEXPECTED,
        OUT_OF_MEMORY;

        static Outcome of(Throwable thrown) {
            Throwable failure = thrown instanceof CompletionException ? thrown.getCause() : thrown;
            if (Workload.isFullHeap(failure)) {
                return OUT_OF_MEMORY;
            } else if (failure instanceof LockUnavailableException) {
                return SKIPPED;
            } else if (failure instanceof LockTimeoutException) {
                return TIMED_OUT;
            } else if (failure instanceof LockAbortedException || failure instanceof CancellationException) {
                return WITHDRAWN;
            } else if (failure instanceof LockLostException) {
                return LOST;
            } else if (failure instanceof DeadlockException) {
                return DEADLOCK;
            } else if (failure instanceof LockStoreException) {
                return STORE_FAILED;
            }
            System.getLogger("campaign").log(System.Logger.Level.ERROR, "Unexpected failure", failure);
            return UNEXPECTED;
        }
    }
}
