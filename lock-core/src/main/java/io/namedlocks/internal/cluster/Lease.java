package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.LockStore;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this node's lease: joins, renews, sweeps up after dead nodes, and joins again under a new id after a loss.
 *
 * <p>It has its own timer and its own monitor, so a renewal never waits for lock traffic. A session opens for writes once
 * the store's pause is over and it has swept for a short while, so that a first request does not meet long-dead entries.
 */
final class Lease {
    private static final System.Logger LOG = System.getLogger(Lease.class.getName());

    private final LockStore store;
    private final StoreCalls calls;
    private final Timing timing;
    private final Scheduler scheduler;
    private final Runnable onChange;
    private final Consumer<List<String>> onAlerts;

    private @Nullable Session session;
    private long pausedUntil;
    private long nextCallAt;
    private long lastSentAt;
    private boolean calling;
    private boolean sweeping;
    private boolean sweepDue;
    private boolean stopped;
    private volatile @Nullable Session open;
    private volatile @Nullable LockStoreException trouble;

    /** {@code onChange} is called, outside this monitor, whenever {@link #open()} may have changed. */
    Lease(
            LockStore store,
            StoreCalls calls,
            Timing timing,
            Scheduler scheduler,
            Runnable onChange,
            Consumer<List<String>> onAlerts) {
        this.store = store;
        this.calls = calls;
        this.timing = timing;
        this.scheduler = scheduler;
        this.onChange = onChange;
        this.onAlerts = onAlerts;
        this.nextCallAt = scheduler.nanoTime();
    }

    /** The session under which this node may write, if there is one. */
    @Nullable
    Session open() {
        return open;
    }

    /** Why the last join or renewal failed, or null if it did not. */
    @Nullable
    LockStoreException trouble() {
        return trouble;
    }

    /** Whether a join or a renewal has gone unanswered for longer than a working store would take. */
    synchronized boolean isOverdue() {
        return calling && scheduler.nanoTime() - lastSentAt > timing.callTimeout() / 3;
    }

    /** How long the store's pause still lasts. */
    synchronized long pause() {
        return session == null ? 0 : Math.max(0, pausedUntil - scheduler.nanoTime());
    }

    /** Runs now and then for as long as the node does. */
    void tick() {
        synchronized (this) {
            if (stopped) {
                return;
            }
            var unused = scheduler.schedule(this::tick, Timing.TICK);
        }
        step();
    }

    private void step() {
        List<Runnable> work = new ArrayList<>(3);
        synchronized (this) {
            if (stopped) {
                return;
            }
            long now = scheduler.nanoTime();
            boolean lost = session != null && !session.isValid();
            if (lost) {
                session = null;
                open = null;
                nextCallAt = now;
            }
            Session current = session;
            if (!calling && now - nextCallAt >= 0) {
                calling = true;
                lastSentAt = now;
                nextCallAt = now + timing.heartbeat();
                work.add(current == null ? () -> join(now) : () -> renew(current, now));
            }
            if (lost) {
                work.add(onChange);
                work.add(() -> LOG.log(
                        Level.WARNING,
                        "This node lost its lease on the {0} lock store, and with it its locks. Joining again.",
                        store.name()));
            }
            if (current != null && sweepDue && !sweeping && now - pausedUntil >= 0) {
                sweeping = true;
                sweepDue = false;
                work.add(() -> sweep(current));
            }
        }
        work.forEach(Runnable::run);
    }

    private void join(long sentAt) {
        Session joining = new Session(scheduler, sentAt + timing.usable());
        heartbeat(sentAt, () -> store.join(joining.id), pause -> {
            if (!pause.isZero()) {
                LOG.log(
                        Level.WARNING,
                        "The {0} lock store may have lost locks that are still in use, so it grants none for {1}, until their leases have run out.",
                        store.name(),
                        LockNames.duration(pause.toNanos()));
            }
            synchronized (this) {
                session = joining;
                pausedUntil = scheduler.nanoTime() + pause.toNanos();
                sweepDue = true;
            }
        });
    }

    private void renew(Session renewing, long sentAt) {
        heartbeat(sentAt, () -> store.renew(renewing.id), renewal -> {
            if (!renewal.renewed()) {
                renewing.end();
                return;
            }
            renewing.extendTo(sentAt + timing.usable());
            synchronized (this) {
                sweepDue |= renewal.sweepDue();
            }
            if (!renewal.alerts().isEmpty()) {
                onAlerts.accept(renewal.alerts());
            }
        });
    }

    private <T> void heartbeat(long sentAt, Supplier<CompletableFuture<T>> call, Consumer<T> onAnswer) {
        var unused = calls.limited(scheduler, call).whenComplete((answer, cause) -> {
            long now = scheduler.nanoTime();
            LockStoreException failure = cause == null ? null : calls.failure(cause);
            if (failure == null) {
                onAnswer.accept(answer);
            } else if (now - sentAt >= timing.callTimeout()) {
                calls.reconnect(sentAt, now);
            }
            report(failure);
            synchronized (this) {
                calling = false;
                nextCallAt = failure == null ? nextCallAt : now + Timing.TICK;
            }
            step();
        });
    }

    private void report(@Nullable LockStoreException failure) {
        LockStoreException before = trouble;
        trouble = failure;
        if (before == null && failure != null && !isStopped()) {
            LOG.log(Level.WARNING, "Could not renew this node''s lease; trying again. {0}", failure.getMessage());
        } else if (before != null && failure == null) {
            LOG.log(Level.INFO, "The {0} lock store answers again.", store.name());
        }
    }

    private synchronized boolean isStopped() {
        return stopped;
    }

    private void sweep(Session sweeper) {
        var unused = calls.limited(scheduler, store::sweep).whenComplete((more, failure) -> {
            boolean again = failure == null && more;
            boolean opens;
            synchronized (this) {
                sweeping = false;
                sweepDue |= again;
                boolean overdue = scheduler.nanoTime() - pausedUntil >= timing.callTimeout();
                opens = (!again || overdue) && session == sweeper && open != sweeper;
                if (opens) {
                    open = sweeper;
                }
            }
            if (opens) {
                onChange.run();
            }
            if (again) {
                var unusedNext = scheduler.schedule(this::step, 0);
            }
        });
    }

    /** Stops renewing, and gives the lease back so that nobody waits for it to run out. */
    CompletableFuture<?> stop() {
        Session last;
        synchronized (this) {
            stopped = true;
            last = session;
            session = null;
            open = null;
        }
        if (last == null) {
            return CompletableFuture.completedFuture(null);
        }
        last.end();
        return calls.limited(scheduler, () -> store.leave(last.id).thenCompose(left -> store.sweep()));
    }
}
