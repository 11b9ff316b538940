package io.namedlocks.internal;

import io.namedlocks.LeadershipListener;
import io.namedlocks.LockInfo;
import io.namedlocks.LockListener;
import io.namedlocks.internal.cluster.ClusterTable;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Pages;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.internal.leaders.Elections;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import io.namedlocks.spi.RoundInfo;
import io.namedlocks.spi.RoundListener;
import io.namedlocks.spi.StoreStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers queries, and gives frameworks their view of a registry's parts. */
record Admin(Engine engine, Rounds allRounds, Elections elections) implements LockAdmin {
    @Override
    public List<QueueState> queues(Kind kind, String prefix, String after, int limit) {
        String start = Engine.prefixOf(kind);
        List<QueueState> found = Pages.collect(
                after.isEmpty() ? "" : start + after,
                limit,
                Integer.MAX_VALUE,
                (cursor, wanted) -> engine.table().page(start + prefix, cursor, wanted),
                QueueState::name,
                state -> !(start.isEmpty() && state.name().startsWith(LockNames.RESERVED))
                        && !(state.held().isEmpty() && state.pending().isEmpty()));
        return start.isEmpty()
                ? found
                : found.stream()
                        .map(state -> renamed(state, state.name().substring(start.length())))
                        .toList();
    }

    private static QueueState renamed(QueueState state, String name) {
        return QueueState.of(
                name,
                Stream.concat(state.held().stream(), state.pending().stream())
                        .map(info -> new LockInfo(
                                name,
                                info.mode(),
                                info.node(),
                                info.owner(),
                                info.since(),
                                info.token(),
                                info.permits())));
    }

    @Override
    public List<RoundInfo> rounds(String prefix, String after, int limit) {
        return allRounds.page(prefix, after, limit);
    }

    @Override
    public boolean evict(Kind kind, String name, long token) {
        return engine.table().evict(Engine.prefixOf(kind) + LockNames.check(name), token);
    }

    @Override
    public List<ActiveRequest> activity() {
        return engine.table().tickets().stream()
                .filter(ticket -> !ticket.name().startsWith(LockNames.RESERVED))
                .map(Ticket::hold)
                .distinct()
                .map(Hold::view)
                .toList();
    }

    @Override
    public String nodeName() {
        return engine.nodeName();
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(engine.scheduler().currentTimeMillis());
    }

    @Override
    public Optional<StoreStatus> storeStatus() {
        return engine.table() instanceof ClusterTable cluster ? Optional.of(cluster.status()) : Optional.empty();
    }

    @Override
    public boolean isClosed() {
        return engine.isClosed();
    }

    @Override
    public void addLockListener(LockListener listener) {
        engine.addListener(listener);
    }

    @Override
    public void addRoundListener(RoundListener listener) {
        allRounds.addListener(listener);
    }

    @Override
    public void addLeadershipListener(LeadershipListener listener) {
        elections.observe(listener);
    }

    @Override
    public void closeElections() {
        elections.close();
    }
}
