package io.namedlocks.internal.leaders;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockAbortedException;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.time.Upkeep;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** A registry's candidates. An election is the queue of a reserved lock. */
public final class Elections {

    private static final long CHECK_EVERY = TimeUnit.MILLISECONDS.toNanos(250);

    final Engine engine;
    final Duration grace;
    final List<LeadershipListener> observers = new CopyOnWriteArrayList<>();
    final Set<Candidate> candidates = ConcurrentHashMap.newKeySet();
    private final Upkeep checks;
    private boolean closed;

    /** {@code grace} is how long a leader that steps down may keep its successor waiting. */
    public Elections(Engine engine, Duration grace) {
        this.engine = engine;
        this.grace = grace;
        this.checks = new Upkeep(
                engine.scheduler(),
                CHECK_EVERY,
                () -> candidates.forEach(Candidate::stepIfDue),
                () -> !candidates.isEmpty());
    }

    /** Enters a candidate. It has its place in this node's queue on return. */
    public synchronized Leadership elect(String name, LeadershipListener listener) {
        Objects.requireNonNull(listener, "listener");
        LockNames.check(name);
        if (closed) {
            throw new LockAbortedException(
                    "Can't stand in election " + LockNames.quote(name) + ", because the registry is shutting down",
                    null);
        }
        Candidate candidate = new Candidate(
                this, name, engine.request(LockAdmin.Kind.LEADER, name).waitForever(), listener);
        try {
            candidates.add(candidate);
            checks.start();
            candidate.stand();
        } catch (Error e) {
            candidate.closed = true; // Its caller gets nothing to close.
            throw e;
        }
        return candidate;
    }

    /** Adds a listener to all of this node's candidates. It also hears of the terms that have already begun. */
    public void observe(LeadershipListener observer) {
        observers.add(observer);
        candidates.forEach(Candidate::stepSoon);
    }

    /** Refuses new candidates, withdraws the others, and waits for the leaders among them to hand over. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        List<Candidate> leaving = List.copyOf(candidates);
        leaving.forEach(Candidate::withdraw);
        leaving.stream().map(Candidate::stepDown).toList().forEach(Runnable::run);
        candidates.clear();
    }
}
