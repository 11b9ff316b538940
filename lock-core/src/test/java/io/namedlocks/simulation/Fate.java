package io.namedlocks.simulation;

/**
 * What the network does to one call. Times are in milliseconds, or {@link #NEVER}.
 *
 * @param arrives when the call reaches the store, counted from its sending
 * @param copyArrives when a second copy does
 * @param answered when the answer is back, counted from the call's arrival
 * @param fails when the caller is told of a broken connection, counted from the sending
 */
record Fate(int arrives, int copyArrives, int answered, int fails) {
    static final int NEVER = -1;

    /** Answered before the call returns. */
    static final Fate INSTANT = delayed(0, 0);

    /** A round trip of two milliseconds. */
    static final Fate PROMPT = delayed(1, 1);

    static final Fate DROPPED = delayed(NEVER, NEVER);

    static Fate delayed(int arrives, int answered) {
        return new Fate(arrives, NEVER, answered, NEVER);
    }
}
