package io.namedlocks.sample.overview;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Collection;
import java.util.List;

/** This process's meters, by their {@code name} tag. */
record Figures(List<OfLock> locks, List<OfRound> rounds) {
    record Times(long count, double meanMillis) {}

    record OfLock(String name, Times waits, long timeouts, long skips, Times holds, long deadlocks, long losses) {}

    record OfRound(String name, Times runs, long skips, long failures) {}

    static Figures of(MeterRegistry meters) {
        List<Named> rounds = named(meters, "named.lock.round");
        return new Figures(
                named(meters, "named.lock.skipped").stream()
                        .filter(name -> !rounds.contains(name))
                        .map(Named::lock)
                        .toList(),
                rounds.stream().map(Named::round).toList());
    }

    private static List<Named> named(MeterRegistry meters, String meter) {
        return meters.find(meter).meters().stream()
                .map(found -> String.valueOf(found.getId().getTag("name")))
                .distinct()
                .sorted()
                .map(name -> new Named(meters, name))
                .toList();
    }

    private record Named(MeterRegistry meters, String name) {
        OfLock lock() {
            return new OfLock(
                    name,
                    times("wait"),
                    count("wait", "timeout"),
                    skips(),
                    times("hold"),
                    count("wait", "deadlock"),
                    count("hold", "lost"));
        }

        OfRound round() {
            return new OfRound(
                    name,
                    times("round", "outcome", "success"),
                    skips(),
                    count("round", "failure") + count("round", "error"));
        }

        private long skips() {
            return (long)
                    meters.get("named.lock.skipped").tag("name", name).counter().count();
        }

        private long count(String meter, String outcome) {
            return times(meter, "outcome", outcome).count();
        }

        private Times times(String meter, String... tags) {
            Collection<Timer> timers = meters.find("named.lock." + meter)
                    .tag("name", name)
                    .tags(tags)
                    .timers();
            long count = timers.stream().mapToLong(Timer::count).sum();
            double total = timers.stream()
                    .mapToDouble(timer -> timer.totalTime(MILLISECONDS))
                    .sum();
            return new Times(count, count == 0 ? 0 : total / count);
        }
    }
}
