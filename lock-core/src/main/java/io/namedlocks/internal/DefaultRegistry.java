package io.namedlocks.internal;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockInfo;
import io.namedlocks.LockRequest;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.internal.documents.DefaultDocumentLocks;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.internal.leaders.Elections;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.spi.BlockingHooks;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.PreparedRequest;
import io.namedlocks.spi.QueueState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The registry: a front for the {@link Engine}, for applications and for frameworks. */
public final class DefaultRegistry implements NamedLockRegistry, LockEngine {
    private final Engine engine;
    private final Records records;
    private final DefaultDocumentLocks documents;
    private final Duration shutdownGrace;
    private final Elections elections;
    private final Rounds rounds;
    private final Admin admin;
    private final JdkLocks jdkLocks = new JdkLocks();
    private final AtomicBoolean closing = new AtomicBoolean();

    DefaultRegistry(
            Engine engine, Records records, Rounds rounds, DefaultDocumentLocks documents, Duration shutdownGrace) {
        this.records = records;
        this.engine = engine;
        this.documents = documents;
        this.shutdownGrace = shutdownGrace;
        this.elections = new Elections(engine, shutdownGrace);
        this.rounds = rounds;
        this.admin = new Admin(engine, rounds, elections);
    }

    /** The engine, for the test kit. */
    public Engine engine() {
        return engine;
    }

    /** The records that documents and rounds are kept in. */
    public Records records() {
        return records;
    }

    @Override
    public Request request(String name, String... more) {
        if (more.length == 0) {
            return engine.request(name);
        }
        List<String> names = new ArrayList<>(Arrays.asList(more));
        names.add(name);
        return engine.request(names);
    }

    @Override
    public Request request(Collection<String> names) {
        return engine.request(names);
    }

    @Override
    public ReadWriteLock asReadWriteLock(String name) {
        return jdkLocks.adapt(name, request(name));
    }

    @Override
    public LockSnapshot query(String prefix) {
        List<QueueState> all = admin.queues(LockAdmin.Kind.LOCK, prefix, "", Integer.MAX_VALUE);
        return new LockSnapshot(
                all.stream().flatMap(state -> state.held().stream()).toList(),
                all.stream().flatMap(state -> state.pending().stream()).toList());
    }

    @Override
    public boolean evict(String name, long token) {
        return admin.evict(LockAdmin.Kind.LOCK, name, token);
    }

    @Override
    public void assertHeld(String name) {
        engine.assertHeld(name);
    }

    @Override
    public Leadership elect(String name, LeadershipListener listener) {
        return elections.elect(name, listener);
    }

    @Override
    public Optional<LockInfo> leader(String name) {
        return admin.queues(LockAdmin.Kind.LEADER, LockNames.check(name), "", 1).stream()
                .filter(state -> state.name().equals(name))
                .flatMap(state -> state.held().stream())
                .findAny();
    }

    @Override
    public boolean evictLeader(String name, long term) {
        return admin.evict(LockAdmin.Kind.LEADER, name, term);
    }

    @Override
    public DefaultDocumentLocks documents() {
        return documents;
    }

    @Override
    public Round round(String name) {
        return rounds.round(name);
    }

    @Override
    public LockEngine spi() {
        return this;
    }

    @Override
    public PreparedRequest prepareLock(
            UnaryOperator<LockRequest> options, boolean ifAvailable, @Nullable String transactionName) {
        return ((Request) options.apply(engine.request("unnamed")))
                .inTransaction(transactionName)
                .guard(ifAvailable);
    }

    @Override
    public PreparedRequest prepareRound(UnaryOperator<Round> options, @Nullable String transactionName) {
        return rounds.prepare(options, transactionName);
    }

    @Override
    public void setHooks(BlockingHooks hooks) {
        engine.setHooks(hooks);
    }

    @Override
    public LockAdmin admin() {
        return admin;
    }

    @Override
    public void close() {
        if (closing.compareAndSet(false, true)) {
            elections.close();
            engine.stopTaking();
            documents.closeClaims();
            engine.drain(shutdownGrace);
            documents.close();
            records.close();
            engine.scheduler().close();
        }
    }
}
