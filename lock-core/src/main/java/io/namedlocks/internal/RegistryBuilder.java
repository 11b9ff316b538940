package io.namedlocks.internal;

import io.namedlocks.LockListener;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLockListener;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.internal.cluster.ClusterTable;
import io.namedlocks.internal.documents.DefaultDocumentLocks;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.LocalTable;
import io.namedlocks.internal.engine.LockTable;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Recovery;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.internal.memory.LocalRecords;
import io.namedlocks.internal.time.ElasticExecutor;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.LockStore;
import java.lang.management.ManagementFactory;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks a registry's settings and puts its parts together. */
public final class RegistryBuilder implements NamedLockRegistry.Builder {
    private static final Pattern NAMESPACE = Pattern.compile("[A-Za-z0-9_.:-]{1,64}");
    private static final Duration MIN_LEASE = Duration.ofSeconds(1);
    private static final Duration MAX_LEASE = Duration.ofDays(1);
    private static final AtomicInteger CLUSTER_NODES = new AtomicInteger();

    private final List<LockListener> listeners = new ArrayList<>();
    private final List<DocumentLockListener> documentListeners = new ArrayList<>();
    private boolean documentsEnabled = true;
    private DocumentLockOptions documentDefaults = DocumentLockOptions.defaults();
    private @Nullable LockStore store;
    private @Nullable String namespace;
    private @Nullable String nodeName;
    private @Nullable Scheduler scheduler;
    private UnaryOperator<Clock> timetableClock = UnaryOperator.identity();
    private Duration timeout = Duration.ofSeconds(30);
    private Duration lease = Duration.ofSeconds(15);
    private Duration shutdownGrace = Duration.ofSeconds(10);
    private int maxWaiters = 120_000;
    private @Nullable Executor executor;

    @Override
    public RegistryBuilder store(LockStore store) {
        this.store = Objects.requireNonNull(store, "store");
        return this;
    }

    @Override
    public RegistryBuilder namespace(String namespace) {
        require(
                NAMESPACE.matcher(namespace).matches(),
                "namespace must be 1 to 64 ASCII letters, digits or any of _.:-",
                LockNames.quote(namespace));
        this.namespace = namespace;
        return this;
    }

    @Override
    public RegistryBuilder nodeName(String nodeName) {
        this.nodeName = LockNames.checkText(nodeName, "A node name");
        return this;
    }

    @Override
    public RegistryBuilder timeout(Duration timeout) {
        require(timeout.compareTo(Duration.ZERO) > 0, "timeout must be positive", timeout);
        this.timeout = timeout;
        return this;
    }

    @Override
    public RegistryBuilder lease(Duration lease) {
        require(
                lease.compareTo(MIN_LEASE) >= 0 && lease.compareTo(MAX_LEASE) <= 0,
                "lease must be at least 1s and at most 24h",
                lease);
        this.lease = lease;
        return this;
    }

    @Override
    public RegistryBuilder shutdownGrace(Duration grace) {
        require(!grace.isNegative(), "shutdownGrace must not be negative", grace);
        this.shutdownGrace = grace;
        return this;
    }

    @Override
    public RegistryBuilder maxWaiters(int maxWaiters) {
        require(maxWaiters > 0, "maxWaiters must be positive", maxWaiters);
        this.maxWaiters = maxWaiters;
        return this;
    }

    @Override
    public RegistryBuilder executor(Executor executor) {
        this.executor = Objects.requireNonNull(executor, "executor");
        return this;
    }

    @Override
    public RegistryBuilder listener(LockListener listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    @Override
    public RegistryBuilder documentsEnabled(boolean enabled) {
        this.documentsEnabled = enabled;
        return this;
    }

    @Override
    public RegistryBuilder documentExpiry(Duration expiry) {
        this.documentDefaults = documentDefaults.expiresAfter(expiry);
        return this;
    }

    @Override
    public RegistryBuilder documentListener(DocumentLockListener listener) {
        documentListeners.add(Objects.requireNonNull(listener, "listener"));
        return this;
    }

    /** Replaces real time, for tests. */
    public RegistryBuilder scheduler(Scheduler scheduler) {
        this.scheduler = scheduler;
        return this;
    }

    /** Changes the clocks of cron rounds, for tests. */
    public RegistryBuilder timetableClock(UnaryOperator<Clock> change) {
        this.timetableClock = change;
        return this;
    }

    @Override
    public DefaultRegistry build() {
        Initializers.runFor(store);
        Scheduler timer = scheduler != null ? scheduler : new SystemScheduler("named-locks-timer");
        if (store == null) {
            return assemble(
                    Objects.requireNonNullElse(nodeName, "local"), timer, new LocalTable(), new LocalRecords(timer));
        }
        if (namespace == null) {
            throw new IllegalStateException(
                    "A shared store needs a namespace. Set one that all the registries which must exclude each other use.");
        }
        String node = nodeName != null ? nodeName : defaultNodeName();
        Scheduler leaseTimer = scheduler != null ? scheduler : new SystemScheduler("named-locks-lease");
        ClusterTable table = new ClusterTable(store, namespace, node, lease, timeout, timer, leaseTimer);
        DefaultRegistry registry = assemble(node, timer, table, table.records());
        table.start(registry.engine().deadlocks());
        if (scheduler == null) {
            table.awaitJoin();
        }
        return registry;
    }

    private DefaultRegistry assemble(String node, Scheduler timer, LockTable table, Records records) {
        boolean realTime = scheduler == null;
        Engine engine = new Engine(
                node,
                timeout,
                maxWaiters,
                timer,
                executor,
                realTime ? new ElasticExecutor("named-locks-failures", timer) : null,
                table);
        if (realTime) {
            Recovery.watch(engine);
        } else if (store != null) {
            Recovery.watchOnItsClock(engine);
        }
        listeners.forEach(engine::addListener);
        DefaultDocumentLocks documents = new DefaultDocumentLocks(
                engine, records, documentsEnabled, documentDefaults.expiry().orElse(null));
        documentListeners.forEach(documents::addListener);
        return new DefaultRegistry(
                engine, records, new Rounds(engine, records, timetableClock), documents, shutdownGrace);
    }

    /** {@code pid@host}, with a number for each further registry of this process. */
    private static String defaultNodeName() {
        int count = CLUSTER_NODES.incrementAndGet();
        return ManagementFactory.getRuntimeMXBean().getName() + (count == 1 ? "" : "#" + count);
    }

    private static void require(boolean met, String rule, Object value) {
        if (!met) {
            throw new IllegalArgumentException(rule + ", but is " + value);
        }
    }
}
