package io.namedlocks.internal.time;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The engine's only source of time, so that tests can move it. */
public interface Scheduler extends AutoCloseable {
    /** The monotonic clock, for every deadline. */
    long nanoTime();

    /** The wall clock, only for showing times and for the clock of an in-process store. */
    long currentTimeMillis();

    /** Runs a short task that does not block, after a delay. Cancelling it frees its memory at once. */
    Future<?> schedule(Runnable task, long delayNanos);

    /** Runs a short task after a delay, unless the stage has completed by then. */
    default void unlessDone(CompletableFuture<?> stage, long delayNanos, Runnable task) {
        Future<?> timer = schedule(task, delayNanos);
        var unused = stage.whenComplete((value, failure) -> timer.cancel(false));
    }

    /** Runs a short task after each period, until it returns false. Nothing that it throws ends the series. */
    default void repeat(BooleanSupplier task, long periodNanos) {
        var unused = schedule(
                () -> {
                    boolean again = true;
                    try {
                        again = task.getAsBoolean();
                    } finally {
                        if (again) {
                            repeat(task, periodNanos);
                        }
                    }
                },
                periodNanos);
    }

    /** Replaces the timer's thread, if an error has ended that. */
    default void revive() {}

    /** The wall-clock time of an earlier reading of {@link #nanoTime()}. */
    default Instant instantOf(long nanoTime) {
        return Instant.ofEpochMilli(currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(nanoTime() - nanoTime));
    }

    /** Lets the timer's thread end. Tasks that are still scheduled do run. */
    @Override
    void close();
}
