package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.LockStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this node's lease: joins, renews, sweeps up after dead nodes, and joins again under a new id after a loss.
 *
 * <p>A primary that has been replaced may go on answering on the connections that it has. So only a call on a new
 * connection extends a session: it shows that the store's address still leads to the server that has the lease. The
 * renewals between those bring news. A call that is not answered holds nothing up: the next goes out on a new connection,
 * and whichever answer comes counts from when its call was sent.
 *
 * <p>The lease has its own timer and its own monitor, so it never waits for lock traffic. Each step is due at a time, and
 * none waits for a flag, so a step that an {@link Error} has cut short is simply made again. A session opens for writes once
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

    /** When to give back each lost session's lease, which a renewal that did not count may have extended in the store. */
    private final Map<String, Long> toGiveBack = new HashMap<>();

    private final Set<String> alerts = new LinkedHashSet<>();
    private @Nullable Session session;
    private int joins;
    private boolean everJoined;
    private boolean firstStart;
    private long pausedUntil;
    private long nextCallAt;
    private long lastSentAt;
    private long retryDelay = Timing.TICK;

    /** Since when the latest calls have had neither an answer nor a failure. */
    private @Nullable Long awaitedSince;

    private long nextSweepAt;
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
        return awaitedSince != null && scheduler.nanoTime() - awaitedSince > timing.callTimeout() / 3;
    }

    /** How long the store's pause still lasts. */
    synchronized long pause() {
        return session == null ? 0 : Math.max(0, pausedUntil - scheduler.nanoTime());
    }

    /** Why the store pauses, as the rest of a sentence about it. */
    synchronized String causeOfPause() {
        return firstStart
                ? "is on its first start in this namespace, which it can't tell from a restart that has lost its locks"
                : "may have lost locks that are still in use";
    }

    /** Joins, and keeps the lease until {@link #stop}. */
    void start() {
        scheduler.repeat(this::step, Timing.TICK);
        step();
    }

    /** Does what is due, and returns whether there will be more. */
    private boolean step() {
        List<Runnable> work = new ArrayList<>(3);
        synchronized (this) {
            if (stopped) {
                return false;
            }
            long now = scheduler.nanoTime();
            Session lost = session != null && !session.isValid() ? session : null;
            if (lost != null) {
                open = null;
                toGiveBack.put(lost.id, now + lost.remaining() + timing.margin());
                session = null;
                nextCallAt = now;
            }
            Session current = session;
            if (now - nextCallAt >= 0) {
                work.add(nextCall(current, now));
            }
            if (lost != null) {
                work.add(onChange);
                work.add(() -> LOG.log(
                        Level.WARNING,
                        "This node lost its lease on the {0} lock store, and with it its locks. Joining again.",
                        store.name()));
            }
            planUpkeep(current, now, work);
        }
        work.forEach(Runnable::run);
        return true;
    }

    // Joins and renewals

    private Runnable nextCall(@Nullable Session current, long now) {
        boolean inDoubt = awaitedSince != null || trouble != null;
        awaitedSince = awaitedSince == null ? Long.valueOf(now) : awaitedSince;
        lastSentAt = now;
        if (current == null) {
            joins++;
            nextCallAt = now + timing.callTimeout();
            return () -> join(new Session(scheduler, now + timing.usable()), now);
        }
        nextCallAt = now + timing.heartbeat();
        boolean extend = inDoubt || timing.usable() - current.remaining() >= timing.extensionInterval();
        return () -> renew(current, now, extend);
    }

    private void join(Session joining, long sentAt) {
        store.reconnectLease();
        var unused = call(sentAt, () -> store.join(joining.id), pause -> joined(joining, sentAt, pause))
                .whenComplete((pause, failure) -> {
                    if (failure != null) {
                        var unusedLeft = giveBack(joining.id);
                    }
                });
    }

    private void joined(Session joining, long sentAt, Duration pause) {
        boolean adopted;
        boolean again;
        boolean first;
        synchronized (this) {
            adopted = session == null && !stopped && joining.isValid();
            again = joins > 1;
            first = !everJoined && store.isFirstStart();
            if (adopted) {
                pausedUntil = scheduler.nanoTime() + pause.toNanos();
                nextSweepAt = pausedUntil;
                nextCallAt = sentAt + timing.heartbeat();
                firstStart = first;
                everJoined = true;
                session = joining;
            }
        }
        if (!adopted) {
            var unused = giveBack(joining.id);
            return;
        }
        if (again) {
            store.reconnect(); // The other connections may still reach a server that has been replaced.
        }
        if (!pause.isZero()) {
            LOG.log(
                    first ? Level.INFO : Level.WARNING,
                    "The {0} lock store {1}. It grants none for {2}, until every earlier lease would have run out.",
                    store.name(),
                    causeOfPause(),
                    LockNames.duration(pause.toNanos()));
        }
    }

    private void renew(Session renewing, long sentAt, boolean extend) {
        if (extend) {
            store.reconnectLease();
        }
        var unused = call(sentAt, () -> store.renew(renewing.id), renewal -> {
            if (!renewal.renewed()) {
                renewing.end();
                return;
            }
            if (extend) {
                renewing.extendTo(sentAt + timing.usable());
            }
            synchronized (this) {
                sweepDue |= renewal.sweepDue();
                alerts.addAll(renewal.alerts());
            }
        });
    }

    /** Makes a call whose answer is used however late it comes. */
    private <T> CompletableFuture<T> call(long sentAt, Supplier<CompletableFuture<T>> call, Consumer<T> onAnswer) {
        CompletableFuture<T> answer = StoreCalls.start(call);
        var unused = answer.thenAccept(value -> {
            onAnswer.accept(value);
            calls.renewed(sentAt);
            ended(sentAt, null);
        });
        var unusedLimit = calls.once(scheduler, () -> answer).whenComplete((value, cause) -> {
            if (cause != null) {
                ended(sentAt, calls.failure(cause));
            }
        });
        return answer;
    }

    private void ended(long sentAt, @Nullable LockStoreException failure) {
        LockStoreException before;
        synchronized (this) {
            if (stopped || (failure != null && calls.hasRenewedSince(sentAt))) {
                return;
            }
            before = trouble;
            trouble = failure;
            if (sentAt == lastSentAt) {
                awaitedSince = null;
                nextCallAt = failure == null ? nextCallAt : scheduler.nanoTime() + retryDelay;
                retryDelay = failure == null ? Timing.TICK : Math.min(2 * retryDelay, timing.heartbeat());
            } else if (failure == null && awaitedSince != null) {
                awaitedSince = lastSentAt;
            }
        }
        if (before == null && failure != null) {
            LOG.log(Level.WARNING, "Could not renew this node''s lease; trying again. {0}", failure.getMessage());
        } else if (before != null && failure == null) {
            LOG.log(Level.INFO, "The {0} lock store answers again.", store.name());
        }
        step();
    }

    // Alerts, lost leases and sweeps

    private void planUpkeep(@Nullable Session current, long now, List<Runnable> work) {
        if (!alerts.isEmpty()) {
            List<String> keys = List.copyOf(alerts);
            work.add(() -> deliver(keys));
        }
        for (Map.Entry<String, Long> lost : toGiveBack.entrySet()) {
            if (now - lost.getValue() >= 0) {
                lost.setValue(now + timing.heartbeat());
                work.add(() -> {
                    var unused = giveBack(lost.getKey()).thenRun(() -> givenBack(lost.getKey()));
                });
            }
        }
        if (current != null && (sweepDue || open != current) && now - nextSweepAt >= 0) {
            nextSweepAt = now + 2 * timing.callTimeout();
            sweepDue = false;
            work.add(() -> sweep(current));
        }
    }

    private void deliver(List<String> keys) {
        synchronized (this) {
            keys.forEach(alerts::remove);
        }
        boolean delivered = false;
        try {
            onAlerts.accept(keys);
            delivered = true;
        } finally {
            if (!delivered) {
                synchronized (this) {
                    alerts.addAll(keys);
                }
            }
        }
    }

    private CompletableFuture<Void> giveBack(String id) {
        return StoreCalls.start(() -> store.leave(id));
    }

    private synchronized void givenBack(String id) {
        toGiveBack.remove(id);
        sweepDue = true;
    }

    private void sweep(Session sweeper) {
        var unused = calls.once(scheduler, store::sweep).whenComplete((more, failure) -> {
            boolean again = failure == null && more;
            boolean opens;
            synchronized (this) {
                if (session != sweeper) {
                    return;
                }
                nextSweepAt = scheduler.nanoTime();
                sweepDue |= again;
                opens = open != sweeper && (!again || nextSweepAt - pausedUntil >= timing.callTimeout());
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
        return calls.once(scheduler, () -> store.leave(last.id).thenCompose(left -> store.sweep()));
    }
}
