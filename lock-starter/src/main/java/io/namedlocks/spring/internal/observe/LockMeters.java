package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.Timer;
import io.namedlocks.LockListener;
import io.namedlocks.LockListener.WaitOutcome;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.LockUse;
import io.namedlocks.spi.LockAdmin;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Records a registry's waits, holds and skips. A use costs one look-up by its tag; no meter is searched for. */
final class LockMeters implements LockListener {
    private final Map<String, TagMeters> byTag = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final NameTags tags;
    private final Activity activity;

    LockMeters(MeterRegistry registry, NameTags tags, LockAdmin admin) {
        this.registry = registry;
        this.tags = tags;
        this.activity = new Activity(admin, tags);
    }

    /** Registers a label's meters, at zero, so that "never ran" differs from "not measured". */
    void declare(String label, LockMode mode) {

        metersOf(label).timers(mode);
    }

    @Override
    public void waitStarted(LockUse use) {
        metersOf(use); // The gauges must show the first waiter of a new tag.
    }

    @Override
    public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
        metersOf(use).timers(use.mode()).waited(outcome).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void skipped(LockUse use) {
        metersOf(use).skipped.increment();
    }

    @Override
    public void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {
        TagMeters.Timers timers = metersOf(use).timers(use.mode());
        (loss == null ? timers.released : timers.lost).record(nanos, TimeUnit.NANOSECONDS);
    }

    private TagMeters metersOf(LockUse use) {
        String label = use.label();
        TagMeters known = label == null ? null : byTag.get(label);
        return known != null ? known : metersOf(tags.of(use));
    }

    private TagMeters metersOf(String tag) {
        TagMeters known = byTag.get(tag);
        if (known == null) {
            // Registering runs the application's meter filters, so it stays outside the map's lock. It is idempotent.
            known = new TagMeters(registry, tag, activity);
            byTag.put(tag, known);
        }
        return known;
    }

    /** The meters of one name tag. */
    private static final class TagMeters {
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
}
