package io.namedlocks.internal.cluster;

import io.namedlocks.internal.engine.Base64Text;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.internal.time.Stacks;
import io.namedlocks.store.LockStore;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one cluster node share. Its monitor guards all of them but the {@link Lease}.
 *
 * <p>Nothing is called out from under the monitor. Announcements and calls to the store are noted with {@link #later},
 * and {@link #locked} runs them afterwards, on the thread that caused them. So a caller sends its own write, and a reply
 * wakes its waiter, with no thread in between.
 *
 * <p>An {@link Error} can strike anywhere, and then there may be neither heap nor stack to handle it with. So it only sets
 * fields: a change that it cut short has the queues rebuilt before the next, and deferred work is kept for {@link #retry}.
 */
final class Node {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());

    final LockStore store;
    final StoreCalls calls;
    final Timing timing;
    final Scheduler scheduler;
    final String encodedName;
    final Map<String, ClusterQueue> names = new HashMap<>();
    final Writer writer;
    final Poller poller;
    final ReleasePolicy releases = new ReleasePolicy();

    /** The session that the entries in {@link #names} were written under. */
    @Nullable
    Session session;

    /** Whether a change was cut short, so that the state may be inconsistent. */
    boolean damaged;

    private final Runnable rebuild;
    private @Nullable Task firstDeferred;
    private @Nullable Task lastDeferred;
    private @Nullable Task failed;
    private long entries;

    private static final class Task {
        final Runnable work;

        @Nullable
        Task next;

        Task(Runnable work) {
            this.work = work;
        }
    }

    Node(LockStore store, String name, Timing timing, Scheduler scheduler, Runnable rebuild) {
        this.rebuild = rebuild;
        this.store = store;
        this.timing = timing;
        this.scheduler = scheduler;
        this.calls = new StoreCalls(store, timing, scheduler);
        this.encodedName = Base64Text.encode(name);
        this.writer = new Writer(this);
        this.poller = new Poller(this);
    }

    /** Makes a change under the monitor, runs what it deferred, and sends what it left to write. */
    void locked(Runnable change) {
        run(change, false);
    }

    /** As {@link #locked}, but sends first: the store then works on the next write while this one's waiters are woken. */
    void answered(Runnable change) {
        run(change, true);
    }

    /** Throws only if the change itself was not completed. */
    private void run(Runnable change, boolean sendFirst) {
        Task task;
        synchronized (this) {
            try {
                beginChange();
                change.run();
            } catch (LinkageError broken) {
                giveUpLeaseIfBroken(broken);
                throw broken;
            }
            damaged = false;
            task = firstDeferred;
            firstDeferred = null;
            lastDeferred = null;
        }
        for (boolean sent = false; task != null || !sent; ) {
            Task current = !sent && (sendFirst || task == null) ? null : task;
            try {
                if (current == null) {
                    sent = true;
                    writer.flush();
                } else {
                    task = current.next;
                    runOrLog(current.work);
                }
            } catch (Error e) { // What was not sent, the writer's next tick sends.
                if (current == null && e instanceof LinkageError) {
                    giveUpLeaseIfBroken(e);
                } else if (current != null && e instanceof VirtualMachineError) { // Else the logger is broken.
                    synchronized (this) {
                        current.next = failed;
                        failed = current;
                    }
                }
            }
        }
    }

    /** Under the monitor. The caller clears {@link #damaged} when its change is complete. */
    void beginChange() {
        if (damaged) {
            rebuild.run();
            later(() -> LOG.log(
                    Level.WARNING,
                    "An error, such as a full heap or stack, interrupted the lock engine. It has recovered."));
        }
        damaged = true;
    }

    /** A class that can't be loaded or initialized stays so, and a release might never be written. */
    synchronized void giveUpLeaseIfBroken(@Nullable Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof LinkageError && session != null && session.isValid()) {
                session.end();
                later(() -> LOG.log(
                        Level.ERROR, "A class is broken, so this node gives up its lease. Restart it.", failure));
            }
        }
    }

    /** Defers again the work that failed for want of heap or stack. Under the monitor. */
    void retry() {
        for (; failed != null; failed = failed.next) {
            later(failed.work);
        }
    }

    /** As {@link #locked}, with a result. */
    <T> T compute(Supplier<T> change) {
        List<T> result = new ArrayList<>(1);
        locked(() -> result.add(change.get()));
        return result.get(0);
    }

    /** Notes work to run outside the monitor. It must bear being run again after an error. */
    void later(Runnable work) {
        Task task = new Task(work);
        if (lastDeferred == null) {
            firstDeferred = task;
        } else {
            lastDeferred.next = task;
        }
        lastDeferred = task;
    }

    boolean hasDeferred() {
        return firstDeferred != null;
    }

    /** One announcement that fails must not swallow the others. */
    private static void runOrLog(Runnable work) {
        try {
            Stacks.reserve(); // Or a hold could be granted, with no room left to wake its caller or to say so.
            work.run();
        } catch (VirtualMachineError e) {
            throw e;
        } catch (RuntimeException | Error e) {
            LOG.log(Level.ERROR, "A step of the lock engine failed", e);
        }
    }

    /** An entry id that has never been used, by any node. */
    String newEntryId(Session under) {
        return under.id + '_' + Long.toString(++entries, Character.MAX_RADIX);
    }

    ClusterQueue named(String name) {
        return names.computeIfAbsent(name, absent -> new ClusterQueue(this, absent));
    }

    /** A timer that makes one change under the {@link Node}'s monitor, at the earliest time that it has been set for. */
    static final class Alarm {
        private final Node node;
        private final Runnable change;
        private @Nullable Future<?> timer;
        private long dueAt;

        Alarm(Node node, Runnable change) {
            this.node = node;
            this.change = change;
        }

        /** A timer that is long overdue has met an error, and is replaced. */
        void setFor(long at, long now) {
            Future<?> earlier = timer;
            if (earlier == null || at - dueAt < 0 || now - dueAt > Timing.TICK) {
                timer = node.scheduler.schedule(() -> node.locked(this::ring), at - now);
                dueAt = at;
                if (earlier != null) {
                    earlier.cancel(false);
                }
            }
        }

        private void ring() {
            timer = null;
            change.run();
        }
    }
}
