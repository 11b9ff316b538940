package io.namedlocks.internal.memory;

import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.LockStore;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a store's server is to its clients, inside one JVM: several registries {@link #connect} to it and form a cluster. */
public final class MemoryServer {
    /** One namespace, whose monitor makes each call atomic. */
    record Namespace(RecordMap records, Map<String, NodeLease> leases) {}

    /** What the server keeps of a node. */
    static final class NodeLease {
        final LockStore.WakeUps wakeUps;
        final long length;
        final Set<String> alerts = new LinkedHashSet<>();
        long expiresAt;
        long lastWrite;

        NodeLease(LockStore.WakeUps wakeUps, long length) {
            this.wakeUps = wakeUps;
            this.length = length;
        }
    }

    private final Scheduler clock;
    private final Map<String, Namespace> namespaces = new ConcurrentHashMap<>();

    /** Takes the store's clock. */
    public MemoryServer(Scheduler clock) {
        this.clock = clock;
    }

    /** A store for one registry. */
    public LockStore connect() {
        return new MemoryStore(this);
    }

    long now() {
        return clock.currentTimeMillis();
    }

    Namespace namespace(String name) {
        return namespaces.computeIfAbsent(name, unused -> new Namespace(new RecordMap(now()), new HashMap<>()));
    }
}
