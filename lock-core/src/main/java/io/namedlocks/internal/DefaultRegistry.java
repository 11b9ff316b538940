package io.namedlocks.internal;

import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockInfo;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.cluster.ClusterTable;
import io.namedlocks.internal.documents.DefaultDocumentLocks;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.internal.leaders.Elections;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.StoreStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** The registry: a front for the {@link Engine}, with the extra doors that the Spring starter uses. */
public final class DefaultRegistry implements NamedLockRegistry {
    private final Engine engine;
    private final Records records;
    private final DefaultDocumentLocks documents;
    private final Duration shutdownGrace;
    private final Elections elections;
    private final AtomicBoolean closing = new AtomicBoolean();

    DefaultRegistry(Engine engine, Records records, DefaultDocumentLocks documents, Duration shutdownGrace) {
        this.records = records;
        this.engine = engine;
        this.documents = documents;
        this.shutdownGrace = shutdownGrace;
        this.elections = new Elections(engine, shutdownGrace);
    }

    /** The engine, for listeners, transactions, this node's activity and paged queries. */
    public Engine engine() {
        return engine;
    }

    /** The records that documents and rounds are kept in. */
    public Records records() {
        return records;
    }

    /** This node's candidates, and the cluster's elections. */
    public Elections elections() {
        return elections;
    }

    /** The maker of rounds, and the cluster's last ones. */
    public Rounds rounds() {
        return new Rounds(engine, records);
    }

    /** How this node stands with its store; empty if it has none. */
    public Optional<StoreStatus> storeStatus() {
        return engine.table() instanceof ClusterTable cluster ? Optional.of(cluster.status()) : Optional.empty();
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
    public LockSnapshot query(String prefix) {
        return prefix.startsWith(LockNames.RESERVED) ? new LockSnapshot(List.of(), List.of()) : engine.query(prefix);
    }

    @Override
    public boolean evict(String name, long token) {
        return engine.table().evict(LockNames.check(name), token);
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
        return elections.leader(name);
    }

    @Override
    public boolean evictLeader(String name, long term) {
        return elections.evict(name, term);
    }

    @Override
    public DefaultDocumentLocks documents() {
        return documents;
    }

    @Override
    public void close() {
        if (closing.compareAndSet(false, true)) {
            elections.close();
            engine.stopTaking();
            documents.stopTaking();
            engine.drain(shutdownGrace);
            documents.close();
            records.close();
            engine.scheduler().close();
        }
    }
}
