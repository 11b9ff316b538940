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
import java.time.temporal.ChronoUnit;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;

/** The meters of one name tag. */
final class TagMeters {
    /** From a hand-off in one JVM to a long batch job, in few enough steps to afford for every tag and outcome. */
    private static final Duration[] BUCKETS = LongStream.of(
                    100,
                    1_000,
                    2_500,
                    5_000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    5_000_000,
                    10_000_000,
                    30_000_000,
                    60_000_000,
                    300_000_000,
                    1_800_000_000)
            .mapToObj(micros -> Duration.of(micros, ChronoUnit.MICROS))
            .toArray(Duration[]::new);

    final Counter skipped;
    private final MeterRegistry registry;
    private final Tags name;
    private final AtomicReferenceArray<Timers> byMode = new AtomicReferenceArray<>(LockMode.values().length);

    TagMeters(MeterRegistry registry, String tag, Activity activity) {
        this.registry = registry;
        this.name = Tags.of("name", tag);
        skipped = MeterTargets.skipped(registry, name);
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
