package io.namedlocks.spi;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Hears how this node's calls of rounds end. It should be quick; what it throws is logged and changes nothing. */
@FunctionalInterface
public interface RoundListener {
    /** How a call ended. */
    enum Outcome {
        /** The body returned. */
        SUCCESS,
        /** The body failed, or lost its lock. */
        FAILURE,
        /** The round could not begin. */
        ERROR,
        /** No round was due, or one was running. */
        SKIPPED
    }

    /**
     * One call.
     *
     * @param period the time within which the next round is to be expected; zero if none is
     * @param lastSuccess when a round of this name last ended well on any node, if the call learned that
     * @param dueIn for a call that came before its interval had passed, how much earlier; else zero
     */
    record Call(
            String name,
            @Nullable String label,
            Outcome outcome,
            long nanos,
            Duration period,
            @Nullable Instant lastSuccess,
            Duration dueIn) {}

    /** A call has ended. */
    void callEnded(Call call);
}
