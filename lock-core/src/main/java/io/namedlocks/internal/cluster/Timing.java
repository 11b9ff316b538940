package io.namedlocks.internal.cluster;

import java.util.concurrent.TimeUnit;

/** The intervals that follow from the length of a lease, in nanoseconds. */
record Timing(long lease) {
    /** The longest that a request or a hand-off's removal waits for a write to travel with. */
    static final long LINGER = millis(10);

    /** The longest that a lazy release waits for a write to travel with. */
    static final long RIDE = millis(1);

    /** A request this soon after a release is taken to be the same caller's. */
    static final long STRAIGHT_BACK = millis(1) / 10;

    /** How often deadlines are looked at, and the pause before a failed call is tried again. */
    static final long TICK = millis(50);

    /** How long a waiter relies on wake-ups before it reads again. */
    static final long REREAD = millis(1000);

    /** How long a call that never queues puts up with a failing store. */
    static final long SHORT_PATIENCE = millis(1000);

    static long millis(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    /** The end of a lease, on which a node does not count, since clocks run at different rates. */
    long margin() {
        return lease / 10;
    }

    /** How long a lease counts after its renewal was sent. */
    long usable() {
        return lease - margin();
    }

    /** The least time between two renewals that extend a session, each of which costs a new connection. */
    long extensionInterval() {
        return lease / 8;
    }

    /** At most a second, because renewals also bring news of dead nodes and of steals. */
    long heartbeat() {
        return Math.min(lease / 5, millis(1000));
    }

    /** How long any one call to the store may take. */
    long callTimeout() {
        return Math.max(millis(1000), Math.min(lease / 3, millis(3000)));
    }

    /** How long any waiter puts up with a failing store, even one without a time-out. */
    long longPatience() {
        return Math.max(2 * lease, millis(30_000));
    }
}
