package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.namedlocks.spi.RoundListener;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Records this node's calls of rounds. A declared round's meters exist from start-up, so that a rate sees the first failure. */
final class RoundMeters implements RoundListener {

    private final Map<String, OfTag> byTag = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final NameTags tags;

    RoundMeters(MeterRegistry registry, NameTags tags) {
        this.registry = registry;
        this.tags = tags;
    }

    /** Registers a label's meters, at zero. */
    void declare(String label, Supplier<Duration> period) {
        metersOf(label).expect(period);
        metersOf(label).declared = true;
    }

    /** Notes a success that this node has not seen itself. */
    void succeeded(String tag, @Nullable Instant time) {
        if (time != null) {
            metersOf(tag).lastSuccess.accumulateAndGet(time.toEpochMilli(), Math::max);
        }
    }

    @Override
    public void callEnded(Call call) {
        String tag = tags.of(call.label(), call.name());
        OfTag meters = metersOf(tag);
        if (!meters.declared) {
            meters.expect(call::period);
        }
        succeeded(tag, call.lastSuccess());
        if (call.outcome() == Outcome.SKIPPED) {
            meters.skipped.increment();
        } else {
            meters.timer(call.outcome()).record(call.nanos(), TimeUnit.NANOSECONDS);
        }
    }

    private OfTag metersOf(String tag) {
        return byTag.computeIfAbsent(tag, OfTag::new);
    }

    private final class OfTag {

        final AtomicLong lastSuccess = new AtomicLong();
        final Counter skipped;
        volatile boolean declared;
        private final AtomicReference<Supplier<Duration>> period = new AtomicReference<>();
        private final Tags name;

        OfTag(String tag) {
            name = Tags.of("name", tag);
            skipped = Meters.skipped(registry, name);
            List.of(Outcome.SUCCESS, Outcome.FAILURE, Outcome.ERROR).forEach(this::timer);
            gauge(
                    "last.success",
                    "When a round last ended well on any node, since the epoch; 0 if none is known",
                    lastSuccess::get);
        }

        Timer timer(Outcome outcome) {
            return Timer.builder("named.lock.round")
                    .description(
                            "Rounds on this node: those that ran, and as errors those that could not ask the store")
                    .tags(name.and("outcome", NameTags.valueOf(outcome)))
                    .register(registry);
        }

        void expect(Supplier<Duration> latest) {
            if (!latest.get().isZero() && period.getAndSet(latest) == null) {
                gauge(
                        "period",
                        "The time between rounds",
                        () -> Objects.requireNonNull(period.get()).get().toMillis());
            }
        }

        private void gauge(String meter, String description, LongSupplier millis) {
            Gauge.builder("named.lock.round." + meter, () -> millis.getAsLong() / 1000.0)
                    .description(description)
                    .baseUnit("seconds")
                    .tags(name)
                    .register(registry);
        }
    }
}
