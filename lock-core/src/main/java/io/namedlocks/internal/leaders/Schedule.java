package io.namedlocks.internal.leaders;

import java.time.Duration;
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
}
