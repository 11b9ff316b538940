package io.namedlocks.sample.overview;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.search.Search;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** This process's meters for one {@code name} tag. */
record Figures(String name, Times waits, long skips, Times holds, long deadlocks, long losses) {
    record Times(long count, double meanMillis) {
        static Times of(Search search) {
            Collection<Timer> timers = search.timers();
            long count = timers.stream().mapToLong(Timer::count).sum();
            double total = timers.stream()
                    .mapToDouble(timer -> timer.totalTime(MILLISECONDS))
                    .sum();
            return new Times(count, count == 0 ? 0 : total / count);
        }
    }

    static List<Figures> all(MeterRegistry meters) {
        return meters.find("named.lock.skipped").counters().stream()
                .map(skips -> of(meters, skips))
                .sorted(Comparator.comparing(Figures::name))
                .toList();
    }

    private static Figures of(MeterRegistry meters, Counter skips) {
        String name = String.valueOf(skips.getId().getTag("name"));
        return new Figures(
                name,
                times(meters, "named.lock.wait", "name", name),
                (long) skips.count(),
                times(meters, "named.lock.hold", "name", name),
                times(meters, "named.lock.wait", "name", name, "outcome", "deadlock")
                        .count(),
                times(meters, "named.lock.hold", "name", name, "outcome", "lost")
                        .count());
    }

    private static Times times(MeterRegistry meters, String meter, String... tags) {
        return Times.of(meters.find(meter).tags(tags));
    }
}
