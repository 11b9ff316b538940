package io.namedlocks.test;

import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.cluster.ClusterTable;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A cluster of registries in one JVM, for tests. Its nodes run the engine that Redis and SQL use, over a store in memory.
 *
 * <pre>{@code
 * try (LockCluster cluster = LockCluster.start()) {
 *     Mailer mailer = new Mailer(cluster.node("a"));
 *     cluster.holdElsewhere("mail:pull");
 *     assertFalse(mailer.pullIfAvailable());
 * }
 * }</pre>
 *
 * <p>The cluster's clock runs as real time does, and {@link #advance} moves it further. Safe for any number of threads.
 */
public final class LockCluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Long enough for a node to try the store again. */
    private static final Duration RETRY = Duration.ofMillis(100);

    private final RunningClock clock = new RunningClock();
    private final MemoryServer server = new MemoryServer(clock.scheduler);
    private final Map<String, DefaultRegistry> nodes = new ConcurrentHashMap<>();
    private final Set<String> disconnected = ConcurrentHashMap.newKeySet();
    private final Queue<HeldLock> heldElsewhere = new ConcurrentLinkedQueue<>();
    private final DefaultRegistry elsewhere = build("elsewhere", () -> false, builder -> {});
    private volatile boolean storeDown;

    private LockCluster() {}

    /** Starts an empty cluster. */
    public static LockCluster start() {
        LockCluster cluster = new LockCluster();
        cluster.clock.start(cluster::failStrandedRequests);
        return cluster;
    }

    /** The node with this name. It joins with the default settings if there is none, or if that one has been closed. */
    public synchronized NamedLockRegistry node(String name) {
        return isRunning(name) ? existing(name) : node(name, builder -> {});
    }

    /**
     * Adds a node with settings of its own. Its store, namespace and node name are the cluster's to set.
     *
     * @throws IllegalArgumentException if a running node has that name
     */
    public synchronized NamedLockRegistry node(String name, Consumer<NamedLockRegistry.Builder> settings) {
        if (isRunning(name)) {
            throw new IllegalArgumentException("The cluster has a node " + LockNames.quote(name) + " already");
        }
        DefaultRegistry node = build(name, () -> isCutOff(name), settings);
        nodes.put(name, node);
        return node;
    }

    private DefaultRegistry build(String name, BooleanSupplier cut, Consumer<NamedLockRegistry.Builder> settings) {
        RegistryBuilder builder = new RegistryBuilder().shutdownGrace(Duration.ZERO);
        settings.accept(builder);
        DefaultRegistry node = builder.store(server.connect("test", cut))
                .namespace("test")
                .nodeName(name)
                .scheduler(clock.scheduler)
                .timetableClock(clock::ahead)
                .build();
        ((ClusterTable) node.engine().table()).confirmAllReleases();
        return node;
    }

    /** As {@link #holdElsewhere(String, LockMode)}, exclusively. */
    public HeldLock holdElsewhere(String name) {
        return holdElsewhere(name, LockMode.EXCLUSIVE);
    }

    /**
     * Has another node, which no outage reaches, hold a name until the handle is closed or the cluster is reset.
     *
     * @throws LockUnavailableException if the name can't be granted at once
     */
    public HeldLock holdElsewhere(String name, LockMode mode) {
        settle();
        HeldLock lock = await(elsewhere.request(name).mode(mode).acquireIfAvailableAsync())
                .orElseThrow(() -> new LockUnavailableException("Another node can't take lock " + LockNames.quote(name)
                        + ", which is in use: " + elsewhere.query(name)));
        heldElsewhere.add(lock);
        return lock;
    }

    /**
     * Takes a lock from all its holders, who see {@link LockLostException.Reason#EVICTED}. It may be called from the body
     * that holds the lock, for instance by a stub.
     *
     * @throws IllegalStateException if nobody holds the name
     */
    public void lose(String name) {
        List<Ticket> holders = new ArrayList<>(elsewhere.engine().table().holders(LockNames.check(name)));
        nodes.values().forEach(node -> holders.addAll(node.engine().table().holders(name)));
        if (holders.isEmpty()) {
            throw new IllegalStateException(
                    "Lock " + LockNames.quote(name) + " can't be lost, because nobody holds it");
        }
        holders.forEach(holder -> holder.hold().evict(holder));
    }

    /**
     * Cuts all nodes off from the store. Their requests fail with {@link LockStoreException} at once, where real ones would
     * keep trying until their time-outs. Their holders lose their locks once the clock has passed the lease.
     */
    public void storeDown() {
        settle();
        storeDown = true;
    }

    /** Ends {@link #storeDown()}. */
    public void storeUp() {
        storeDown = false;
        clock.advance(RETRY);
    }

    /** As {@link #storeDown()}, for one node. To the others it looks as if that node had crashed. */
    public void disconnect(String node) {
        existing(node);
        settle();
        disconnected.add(node);
    }

    /** Ends {@link #disconnect}. */
    public void reconnect(String node) {
        existing(node);
        disconnected.remove(node);
        clock.advance(RETRY);
    }

    /** The time on the cluster's clock. */
    public Instant now() {
        return Instant.ofEpochMilli(clock.scheduler.currentTimeMillis());
    }

    /** Moves the clock of time-outs, leases, {@code maxHold}, rounds and document locks. Connected nodes keep renewing. */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("The clock can't go back, but the duration is " + duration);
        }
        settle();
        clock.skip(duration);
    }

    /**
     * Waits until at least {@code count} requests wait for a name, on any nodes.
     *
     * @throws AssertionError if that takes 30 seconds, or the thread is interrupted
     */
    public void awaitWaiters(String name, int count) {
        long start = System.nanoTime();
        while (waitersFor(name) < count) {
            if (System.nanoTime() - start > PATIENCE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("Expected " + count + " waiting for lock " + LockNames.quote(name)
                        + ", but found " + elsewhere.query(name));
            }
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        }
    }

    private long waitersFor(String name) {
        settle();
        return elsewhere.query(name).pending().stream()
                .map(LockInfo::name)
                .filter(name::equals)
                .count();
    }

    /**
     * Ends all outages, releases what {@link #holdElsewhere} took, and forgets all rounds and document locks. The nodes, their
     * own locks and the clock stay.
     */
    public void reset() {
        nodes.values().forEach(node -> node.documents().forget());
        disconnected.clear();
        storeUp();
        for (HeldLock lock = heldElsewhere.poll(); lock != null; lock = heldElsewhere.poll()) {
            lock.close();
        }
        Records records = elsewhere.records();
        for (String kind : List.of("d:", "r:")) {
            for (StoreRecord record :
                    await(records.scan(kind, "", Integer.MAX_VALUE)).records()) {
                List<String> all = record.entries().stream().map(Entry::id).toList();
                await(records.edit(new Edit(record.key(), Edit.ANY_VERSION, all, List.of(), List.of())));
            }
        }
    }

    /** Closes all nodes, and stops the clock. */
    @Override
    public void close() {
        nodes.values().forEach(DefaultRegistry::close);
        elsewhere.close();
        clock.close();
    }

    /** Lets what the nodes have yet to write reach the store. A query does that first. */
    private void settle() {
        nodes.forEach((name, node) -> {
            if (isRunning(name) && !isCutOff(name)) {
                node.admin().queues(LockAdmin.Kind.LOCK, "", "", 1);
            }
        });
    }

    private void failStrandedRequests() {
        nodes.forEach((name, node) -> {
            for (Ticket ticket : isCutOff(name) ? node.engine().table().tickets() : List.<Ticket>of()) {
                if (ticket.hold().isPending() && isCutOff(name)) {
                    ticket.hold().fail(Messages.storeFailed(ticket.name(), MemoryServer.refusal()));
                }
            }
        });
    }

    private boolean isCutOff(String node) {
        return storeDown || disconnected.contains(node);
    }

    private boolean isRunning(String name) {
        DefaultRegistry node = nodes.get(name);
        return node != null && !node.engine().isClosed();
    }

    private DefaultRegistry existing(String name) {
        DefaultRegistry node = nodes.get(name);
        if (node == null) {
            throw new IllegalArgumentException(
                    "The cluster has no node " + LockNames.quote(name) + ", only " + nodes.keySet());
        }
        return node;
    }

    private static <T> T await(CompletableFuture<T> answer) {
        return Futures.await(answer, PATIENCE.toNanos());
    }
}
