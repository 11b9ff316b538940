package io.namedlocks.test;

import io.namedlocks.internal.time.Daemons;
import io.namedlocks.internal.time.ManualScheduler;
import java.lang.System.Logger.Level;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A clock that keeps up with real time, so that no wait hangs, and can be moved ahead of it. Either way it stops at every
 * task that falls due, so a pause of the JVM or a jump never costs a connected node its lease.
 */
final class RunningClock implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(RunningClock.class.getName());
    private static final long STEP_MILLIS = 5;

    final ManualScheduler scheduler = new ManualScheduler(Instant.now());
    private final ScheduledExecutorService ticker =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("named-locks-test-clock"));
    private volatile Duration skipped = Duration.ZERO;
    private long tickedAt = System.nanoTime();

    /** Starts following real time, and runs {@code eachStep} as it goes. */
    void start(Runnable eachStep) {
        var unused = ticker.scheduleWithFixedDelay(() -> tick(eachStep), 0, STEP_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void tick(Runnable eachStep) {
        Duration passed = Duration.ofNanos(System.nanoTime() - tickedAt);
        tickedAt += passed.toNanos();
        try {
            eachStep.run();
            advance(passed);
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "A timer of the test cluster failed", e);
        }
    }

    /** Moves ahead of real time. */
    synchronized void skip(Duration duration) {
        skipped = skipped.plus(duration);
        advance(duration);
    }

    /** Another clock, moved ahead as far as this one has been. */
    Clock ahead(Clock other) {
        InstantSource moved = () -> other.instant().plus(skipped);
        return moved.withZone(other.getZone());
    }

    synchronized void advance(Duration duration) {
        scheduler.advance(duration);
    }

    @Override
    public void close() {
        ticker.shutdown();
    }
}
