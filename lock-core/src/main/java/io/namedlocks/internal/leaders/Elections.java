package io.namedlocks.internal.leaders;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockInfo;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A registry's candidates, and a view of the whole cluster's elections. An election is the queue of a reserved lock. */
public final class Elections {
    private static final String KIND = "leader:";
    private static final String LOCK_PREFIX = LockNames.RESERVED + KIND;

    final Engine engine;
    final Duration grace;
    final List<LeadershipListener> observers = new CopyOnWriteArrayList<>();
    final Set<Candidate> candidates = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** {@code grace} is how long a leader that steps down may keep its successor waiting. */
    public Elections(Engine engine, Duration grace) {
        this.engine = engine;
        this.grace = grace;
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
        Candidate candidate =
                new Candidate(this, name, engine.reservedRequest(KIND + name).waitForever(), listener);
        candidates.add(candidate);
        candidate.stand();
        return candidate;
    }

    /** Adds a listener to all of this node's candidates. It also hears of the terms that have already begun. */
    public void observe(LeadershipListener observer) {
        observers.add(observer);
        candidates.forEach(Candidate::announce);
    }

    /**
     * The first {@code limit} elections of the cluster whose names start with {@code prefix} and follow {@code after},
     * which is empty for the first page. The holder is the leader, its token the term, and the waiters its successors.
     */
    public List<QueueState> page(String prefix, String after, int limit) {
        return engine.page(LOCK_PREFIX + prefix, after.isEmpty() ? "" : LOCK_PREFIX + after, limit).stream()
                .map(state -> {
                    String name = state.name().substring(LOCK_PREFIX.length());
                    return new QueueState(name, renamed(name, state.held()), renamed(name, state.pending()));
                })
                .toList();
    }

    private static List<LockInfo> renamed(String name, List<LockInfo> entries) {
        return entries.stream()
                .map(info -> new LockInfo(name, info.mode(), info.node(), info.owner(), info.since(), info.token()))
                .toList();
    }

    /** The leader of an election, on any node. */
    public Optional<LockInfo> leader(String name) {
        return page(LockNames.check(name), "", 1).stream()
                .filter(state -> state.name().equals(name))
                .flatMap(state -> state.held().stream())
                .findAny();
    }

    /** Ends a term on any node, and says whether it was the present one. */
    public boolean evict(String name, long term) {
        return engine.table().evict(LOCK_PREFIX + LockNames.check(name), term);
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
