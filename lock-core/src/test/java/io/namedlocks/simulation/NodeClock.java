package io.namedlocks.simulation;

import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.internal.time.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** One node's time and threads: they can be frozen while the world goes on, and may run slightly fast or slow. */
final class NodeClock implements Scheduler {
    private static final Pattern GO_BETWEENS = Pattern.compile(".*(Clock|Scheduler|Session|StoreCalls|Payloads)");
    private static final Pattern QUEUES =
            Pattern.compile(".*(ClusterTable|ClusterQueue|QueueEditor|Writer|Poller|Alarm)");

    private final ManualScheduler world;
    private final double rate;
    private final List<Runnable> overdue = new ArrayList<>();
    private boolean frozen;
    private boolean everFrozen;

    /** If set, says whether a use of the clock by the cluster's queues throws an {@link InjectedError}. */
    BooleanSupplier failsQueues;

    /** Whether {@link #failsQueues} applies to the lease as well. */
    boolean failsLease;

    /** Stands for a full heap or stack. Like those, it ends the task that it escapes from, and no other. */
    static final class InjectedError extends VirtualMachineError {
        private static final long serialVersionUID = 1L;
    }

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
            return;
        }
        try {
            task.run();
        } catch (InjectedError | NoClassDefFoundError ended) {
            // As on a timer's or an I/O thread.
        }
    }

    private void maybeFail() {
        if (failsQueues != null
                && StackWalker.getInstance()
                        .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                                .dropWhile(GO_BETWEENS.asMatchPredicate())
                                .limit(1)
                                .anyMatch(QUEUES.asMatchPredicate().or(name -> failsLease && name.endsWith(".Lease"))))
                && failsQueues.getAsBoolean()) {
            throw new InjectedError();
        }
    }

    @Override
    public long nanoTime() {
        maybeFail();
        return (long) (world.nanoTime() * rate);
    }

    @Override
    public long currentTimeMillis() {
        return world.currentTimeMillis();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        maybeFail();
        return world.schedule(() -> run(task), (long) Math.ceil(delayNanos / rate));
    }

    @Override
    public void close() {}
}
