package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;

/** One node's mixed work, and what its parts share. */
final class Workload {
    /** The registry's time-out, and so the deadline of every call that has none of its own. */
    static final int TIMEOUT_MILLIS = 3000;

    // The history knows names by number. Each kind of work has its own range.
    static final int HOT = 0;
    static final int LONG_HELD = 10;
    static final int NESTED = 20;
    static final int ELECTION = 30;
    static final int ROUNDS = 40;
    static final int PERMITS = 50;
    static final int BUSY = 100;
    static final int DOCUMENTS = 1000;
    static final int FLEETING = 90_000;
    static final int WIDE = 100_000;

    /**
     * How hard a node works.
     *
     * @param lanes how many async requests it keeps under way on the wide and the busy names
     * @param restMillis the pause between two requests of a lane
     * @param wideNames how many wide names there are
     * @param keepsDocuments whether some document locks are never unlocked
     */
    record Pace(int lanes, int restMillis, int wideNames, boolean keepsDocuments) {}

    final NamedLockRegistry locks;
    final History history;
    final Resource resource;
    final Pace pace;
    final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    final List<Lane> lanes = new ArrayList<>();
    private final Phaser running = new Phaser(1);
    private volatile boolean stopping;

    Workload(NamedLockRegistry locks, History history, Resource resource, Pace pace) {
        this.locks = locks;
        this.history = history;
        this.resource = resource;
        this.pace = pace;
    }

    void start(int node, long seed) {
        Random seeds = new Random(seed);
        Lane.startAll(this, node, seeds);
        BlockingWork blocking = new BlockingWork(this, new Random(seeds.nextLong()));
        loop(blocking::nest);
        loop(blocking::lead);
        loop(new RoundWork(this)::offer);
        loop(new DocumentWork(this, new Random(seeds.nextLong()))::edit);
    }

    /** Starts nothing more, and returns when every request has ended and been released. */
    void drain() {
        stopping = true;
        running.arriveAndAwaitAdvance();
        timer.shutdownNow();
    }

    /** Keeps the heap full for a while. That may cut any lane short, so each is then wound up and replaced. */
    void fillHeap(long millis) {
        History.Line stall = history.begin(Kind.STALL, 0, 0);
        fill(System.nanoTime() + MILLISECONDS.toNanos(millis));
        stall.end(Outcome.OPEN);
        lanes.replaceAll(Lane::replace);
    }

    private static void fill(long until) {
        Object[] ballast = {};
        for (int size = 1 << 20; System.nanoTime() - until < 0; ) {
            try {
                ballast = new Object[] {ballast, new byte[size]};
            } catch (OutOfMemoryError e) {
                size /= 8;
            }
        }
    }

    boolean isStopping() {
        return stopping;
    }

    void partBegan() {
        running.register();
    }

    void partEnded() {
        running.arriveAndDeregister();
    }

    static String lockName(int name) {
        return "n:" + name;
    }

    static void rest(long millis) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(millis));
    }

    /** The JDK wraps a full heap that it meets while it links a lambda. */
    static boolean isFullHeap(Throwable failure) {
        return (failure instanceof InternalError ? failure.getCause() : failure) instanceof OutOfMemoryError;
    }

    static void tolerateFullHeap(VirtualMachineError error) {
        if (!isFullHeap(error)) {
            throw error;
        }
    }

    /** A step that throws leaves its part unfinished, so that the node never drains and the run fails. */
    private void loop(Runnable step) {
        partBegan();
        new Thread(() -> {
                    while (!stopping) {
                        try {
                            step.run();
                        } catch (VirtualMachineError e) {
                            tolerateFullHeap(e); // The step has ended its line.
                        }
                        rest(30 + pace.restMillis());
                    }
                    partEnded();
                })
                .start();
    }
}
