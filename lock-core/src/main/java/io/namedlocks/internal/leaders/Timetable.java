package io.namedlocks.internal.leaders;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
