package io.namedlocks.internal.leaders;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When a round is due: at each instant of the timetable, and once an interval. With neither, at every call. */
record Schedule(@Nullable Timetable timetable, @Nullable Interval interval) {
    /** How much longer than two periods a record is kept, for nodes whose clocks are behind. */
    private static final long MARGIN = Duration.ofMinutes(1).toMillis();

    /** The time within which the next round is to be expected; zero if none is. */
    Duration period() {
        if (timetable == null) {
            return Duration.ofMillis(interval == null ? 0 : interval.period());
        }
        return Duration.ofMillis(Math.min(timetable.period(), interval == null ? Long.MAX_VALUE : interval.period()));
    }

    /** For how many milliseconds a record that is written now can still decide a call. */
    long retention() {
        return MARGIN
                + Math.max(
                        timetable == null ? 0 : timetable.untilSecondNext(),
                        interval == null ? 0 : 2 * interval.period());
    }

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

    /**
     * The scheduled instants of cron rounds. A call belongs to the latest instant that has come on the clock of the timer that
     * makes it, so nodes agree on a round's identity however late they are and whatever their clocks say.
     *
     * @param clock the clock that the node's timer goes by
     * @param following gives the first instant after the given one, or null if there is none
     */
    record Timetable(Clock clock, Function<Instant, @Nullable Instant> following) {
        private static final long LONGEST_GAP = Duration.ofDays(50 * 366).toMillis();
        static final long LONGEST_WAIT = 2000;

        /** The latest instant that is not after {@code time}, in epoch milliseconds. */
        long latest(long time) {
            for (long back = 1000; back < LONGEST_GAP; back *= 2) {
                long found = next(time - back);
                if (found <= time) {
                    for (long later = next(found); later <= time; later = next(later)) {
                        found = later;
                    }
                    return found;
                }
            }
            return 0;
        }

        long next(long time) {
            Instant next = following.apply(Instant.ofEpochMilli(time));
            return next == null ? time + LONGEST_GAP : next.toEpochMilli();
        }

        /**
         * How long a call should wait for an instant that is about to come. Timers count on the monotonic clock, and so can
         * fire just before the wall clock gets there. Such a call must not be taken for a late one of the instant before.
         */
        long earliness() {
            long now = clock.millis();
            long next = next(now);
            return next - now <= LONGEST_WAIT && next - now <= (next - latest(now)) / 10 ? next - now : 0;
        }

        /** The longer of the present gap between instants and the one before, so that a weekend counts until Monday's round. */
        long period() {
            long latest = latest(clock.millis());
            return Math.max(next(latest) - latest, latest - latest(latest - 1));
        }

        /** How long from now until the second instant to come. */
        long untilSecondNext() {
            long now = clock.millis();
            return next(next(now)) - now;
        }
    }
}
