package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.namedlocks.LockListener.WaitOutcome;
import io.namedlocks.LockMode;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.DoubleStream;

/** The lock meters of one name tag. */
final class TagMeters {
    /** From a hand-off in one JVM to a long batch job, in few enough steps to afford for every tag and outcome. */
    private static final Duration[] BUCKETS = DoubleStream.of(
                    .1, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1e3, 2.5e3, 5e3, 1e4, 3e4, 6e4, 3e5, 18e5)
            .mapToObj(millis -> Duration.ofNanos(Math.round(millis * 1e6)))
            .toArray(Duration[]::new);

    final Counter skipped;
    private final MeterRegistry registry;
    private final Tags name;
    private final AtomicReferenceArray<Timers> byMode = new AtomicReferenceArray<>(LockMode.values().length);

    TagMeters(MeterRegistry registry, String tag, Activity activity) {
        this.registry = registry;
        this.name = Tags.of("name", tag);
        skipped = Meters.skipped(registry, name);
        Gauge.builder("named.lock.held", () -> activity.of(tag).held())
                .description("Holds on this node")
                .tags(name)
                .register(registry);
        Gauge.builder("named.lock.waiting", () -> activity.of(tag).waiting())
                .description("Requests waiting on this node")
                .tags(name)
                .register(registry);
        TimeGauge.builder("named.lock.oldest.hold", () -> activity.of(tag).oldestNanos(), TimeUnit.NANOSECONDS)
                .description("Age of the oldest hold on this node")
                .tags(name)
                .register(registry);
    }

    @SuppressWarnings("EnumOrdinal") // an index that never leaves this object
    Timers timers(LockMode mode) {
        Timers timers = byMode.get(mode.ordinal());
        if (timers == null) {
            timers = new Timers(registry, name.and("mode", NameTags.valueOf(mode)));
            byMode.set(mode.ordinal(), timers);
        }
        return timers;
    }

    /** The timers of one mode, for every outcome, so that a rate sees the first time-out or loss. */
    static final class Timers {
        final Timer released;
        final Timer lost;
        private final Map<WaitOutcome, Timer> waits = new EnumMap<>(WaitOutcome.class);

        private Timers(MeterRegistry registry, Tags tags) {
            Meter.MeterProvider<Timer> wait =
                    timer("named.lock.wait", "Time from a request to its grant or failure", tags, registry);
            Meter.MeterProvider<Timer> hold =
                    timer("named.lock.hold", "Time from a grant to its release or loss", tags, registry);
            for (WaitOutcome outcome : WaitOutcome.values()) {
                waits.put(outcome, wait.withTag("outcome", NameTags.valueOf(outcome)));
            }
            released = hold.withTag("outcome", "released");
            lost = hold.withTag("outcome", "lost");
        }

        Timer waited(WaitOutcome outcome) {
            return Objects.requireNonNull(waits.get(outcome));
        }

        private static Meter.MeterProvider<Timer> timer(
                String name, String description, Tags tags, MeterRegistry registry) {
            return Timer.builder(name)
                    .description(description)
                    .tags(tags)
                    .serviceLevelObjectives(BUCKETS)
                    .withRegistry(registry);
        }
    }
}
