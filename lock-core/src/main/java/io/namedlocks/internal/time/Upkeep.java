package io.namedlocks.internal.time;

import java.util.function.BooleanSupplier;

/** Repeats a short task for as long as there is work for it. An {@link Error} does not end that, and without work it has no thread. */
public final class Upkeep {
    private final Scheduler scheduler;
    private final long periodNanos;
    private final Runnable task;
    private final BooleanSupplier hasWork;
    private boolean running;

    public Upkeep(Scheduler scheduler, long periodNanos, Runnable task, BooleanSupplier hasWork) {
        this.scheduler = scheduler;
        this.periodNanos = periodNanos;
        this.task = task;
        this.hasWork = hasWork;
    }

    /** To be called once work has been added. */
    public synchronized void start() {
        if (!running) {
            scheduler.repeat(this::runOnce, periodNanos);
            running = true;
        }
    }

    private boolean runOnce() {
        task.run();
        synchronized (this) {
            running = hasWork.getAsBoolean();
            return running;
        }
    }
}
