package io.namedlocks.spring.internal.leaders;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.namedlocks.internal.leaders.Round;
import io.namedlocks.internal.leaders.Schedule;
import io.namedlocks.spring.internal.observe.MeterTargets;
import java.time.Instant;

/** The meters of one round. All exist from start-up, so that a rate sees the first failure. */
final class RoundMeters {
    final Timer success;
    final Timer failure;
    final Timer error;
    final Counter skipped;

    RoundMeters(MeterRegistry registry, String name, Round round, Schedule schedule) {
        Tags tags = Tags.of("name", name);
        Meter.MeterProvider<Timer> timer = Timer.builder("named.lock.round")
                .description("Rounds on this node: those that ran, and as errors those that could not ask the store")
                .tags(tags)
                .withRegistry(registry);
        success = timer.withTag("outcome", "success");
        failure = timer.withTag("outcome", "failure");
        error = timer.withTag("outcome", "error");
        skipped = MeterTargets.skipped(registry, tags);
        Gauge.builder("named.lock.round.last.success", () -> epochSeconds(round))
                .description("When a round last ended well on any node, since the epoch; 0 if none is known")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        if (!schedule.period().isZero()) {
            Gauge.builder("named.lock.round.period", () -> schedule.period().toMillis() / 1000.0)
                    .description("The time between rounds")
                    .baseUnit("seconds")
                    .tags(tags)
                    .register(registry);
        }
    }

    private static double epochSeconds(Round round) {
        Instant last = round.lastSuccess();
        return last == null ? 0 : last.toEpochMilli() / 1000.0;
    }
}
