package io.namedlocks.simulation;

import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.internal.time.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;

/** One node's time and threads: they can be frozen while the world goes on, and may run slightly fast or slow. */
final class NodeClock implements Scheduler {
    private final ManualScheduler world;
    private final double rate;
    private final List<Runnable> overdue = new ArrayList<>();
    private boolean frozen;
    private boolean everFrozen;

    NodeClock(ManualScheduler world, double rate) {
        this.world = world;
        this.rate = rate;
    }

    void freeze() {
        frozen = true;
        everFrozen = true;
    }

    /** Runs what fell due meanwhile, in any order, as threads that wake together do. */
    void thaw(Random random) {
        frozen = false;
        List<Runnable> tasks = new ArrayList<>(overdue);
        overdue.clear();
        Collections.shuffle(tasks, random);
        tasks.forEach(this::run);
    }

    boolean isFrozen() {
        return frozen;
    }

    boolean hasEverFrozen() {
        return everFrozen;
    }

    /** Runs a task on the node: now, or when it thaws. */
    void run(Runnable task) {
        if (frozen) {
            overdue.add(task);
        } else {
            task.run();
        }
    }

    @Override
    public long nanoTime() {
        return (long) (world.nanoTime() * rate);
    }

    @Override
    public long currentTimeMillis() {
        return world.currentTimeMillis();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return world.schedule(() -> run(task), (long) Math.ceil(delayNanos / rate));
    }

    @Override
    public void close() {}
}
