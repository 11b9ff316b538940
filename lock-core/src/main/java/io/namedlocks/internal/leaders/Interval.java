package io.namedlocks.internal.leaders;

import java.time.Duration;

/**
 * When a round without scheduled instants is due. All times are milliseconds on the store's clock.
 *
 * <p>Another node may run a round a full period after the last one began. That rule alone would make a timer with just
 * this period miss every other round by its jitter. So the node that ran the last round keeps a grid of slots, one period
 * apart, and gets some slack around them. Slots never move closer together, so slack can't add up to an extra round.
 *
 * @param period the length of a slot
 * @param maxSlack how far ahead of its slot a round may begin; it keeps the slot if it is up to twice this behind
 * @param fromEnd whether the period counts from the end of the last round, where it had one
 */
record Interval(long period, long maxSlack, boolean fromEnd) {
    private static final Duration LONGEST = Duration.ofDays(3660);
    private static final long MAX_SLACK_WITHOUT_TIMER = 5000;

    /** For timers that fire once a period. */
    static Interval fixedRate(Duration period) {
        return new Interval(millis(period), millis(period) / 4, false);
    }

    /** For timers that fire a period after their last call has ended. */
    static Interval fixedDelay(Duration period) {
        return new Interval(millis(period), millis(period) / 20, true);
    }

    /** For calls that may come at any time. */
    static Interval atMostEvery(Duration period) {
        return new Interval(millis(period), Math.min(millis(period) / 10, MAX_SLACK_WITHOUT_TIMER), false);
    }

    private static long millis(Duration period) {
        if (period.compareTo(Duration.ofMillis(1)) < 0 || period.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("a period must be from 1ms to 3660d, but is " + period);
        }
        return period.toMillis();
    }

    /**
     * Whether a round may begin now.
     *
     * @param own whether this node ran the last one
     * @param quiet how long this node has made no call. A caller that tries often needs no slack, and gets next to none.
     */
    boolean isDue(RoundRecord last, long now, boolean own, long quiet) {
        long slack = own ? Math.min(maxSlack, quiet / 2) : 0;
        if (fromEnd) {
            return now >= dueAt(last) - slack;
        }
        return now >= last.slot() + period - slack && now >= last.slotBegan() + period - 2 * slack;
    }

    /** When a round is due on any node. */
    long dueAt(RoundRecord last) {
        return Math.max(last.slotBegan(), fromEnd ? last.ended() : last.slot()) + period;
    }

    /** The slot of a round that is due, and whose call came at this time. */
    long slotOf(RoundRecord last, long calledAt, boolean own) {
        long next = last.slot() + period;
        return own && calledAt <= next + 2 * maxSlack ? next : Math.max(next, calledAt);
    }
}
