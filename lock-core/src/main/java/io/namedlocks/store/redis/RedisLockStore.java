package io.namedlocks.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.redis.Primary.Topology;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Shares locks through Redis: one server, a primary under Sentinel, or a cluster. The store opens three connections of
 * its own with the client's settings, and closes them. The client stays the caller's, to shut down after the registry.
 *
 * <pre>{@code
 * NamedLockRegistry locks = NamedLockRegistry.builder()
 *         .store(RedisLockStore.of(RedisClient.create("redis://localhost")))
 *         .namespace("shop")
 *         .build();
 * }</pre>
 */
public final class RedisLockStore implements LockStore {
    private record Parts(Epoch epoch, Connector connector, Leases leases, Subscription subscription) {}

    private final OwnClient own;
    private final Topology topology;
    private boolean trustFailover;
    private boolean justStarted;
    private volatile @Nullable Parts parts;

    private RedisLockStore(OwnClient own, Topology topology) {
        this.own = own;
        this.topology = topology;
    }

    /**
     * A store on the server whose address the client was created with. Prefer {@link #of(RedisClient, RedisURI)}:
     * a client tells neither its address, its Sentinels nor its credentials. Without them locks may stop while a replica is
     * down, and they depend on the client's own I/O threads.
     */
    public static RedisLockStore of(RedisClient client) {
        return new RedisLockStore(new OwnClient(client), (key, threads) -> Primary.at(() -> client, null));
    }

    /** A store on the server at {@code uri}, or on the primary of the Sentinels that it lists. */
    public static RedisLockStore of(RedisClient client, RedisURI uri) {
        OwnClient own = new OwnClient(client);
        return new RedisLockStore(
                own,
                uri.getSentinels().isEmpty()
                        ? (key, threads) -> Primary.at(own::get, uri)
                        : new SentinelTopology(own::get, uri));
    }

    /** A store on the cluster that has these nodes, the first of which gives the credentials. A namespace lives in one slot. */
    public static RedisLockStore ofCluster(RedisClient client, List<RedisURI> nodes) {
        return onCluster(client, nodes);
    }

    private static RedisLockStore onCluster(AbstractRedisClient client, List<RedisURI> nodes) {
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException("A cluster needs the address of at least one node");
        }
        OwnClient own = new OwnClient(client);
        return new RedisLockStore(own, new ClusterTopology(own::get, List.copyOf(nodes)));
    }

    /**
     * A store on a client's cluster. Prefer {@link #ofCluster}: this reads the client's first addresses by reflection. Where it
     * can't, it asks the cluster for its nodes, whose addresses Lettuce gives without credentials.
     */
    public static RedisLockStore of(RedisClusterClient cluster) {
        List<RedisURI> nodes = new ArrayList<>();
        try {
            Method initialUris = RedisClusterClient.class.getDeclaredMethod("getInitialUris");
            initialUris.setAccessible(true);
            ((Iterable<?>) initialUris.invoke(cluster)).forEach(node -> nodes.add((RedisURI) node));
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            cluster.getPartitions().forEach(node -> nodes.add(node.getUri()));
        }
        return onCluster(cluster, nodes);
    }

    /**
     * Vouches for a service that runs the failovers itself: it moves the address to the new primary, for all nodes at once.
     * Locks then go on while a replica can't be reached. If the server does not say which process it is, this also vouches
     * that a failover loses no acknowledged write. Call it before the registry is built.
     */
    public RedisLockStore trustFailover() {
        trustFailover = true;
        return this;
    }

    /**
     * Vouches that the server was started for this run, as in a test, and so has had no locks before. A new namespace then
     * starts without a pause. Call it before the registry is built.
     */
    public RedisLockStore justStarted() {
        justStarted = true;
        return this;
    }

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        if (parts != null) {
            throw new IllegalStateException("A store serves one registry. Create another for this one.");
        }
        Epoch epoch = new Epoch(lease, trustFailover, justStarted);
        Connector connector = new Connector(topology, new Keyspace(namespace), epoch, timeout);
        Subscription subscription = new Subscription(wakeUps);
        Leases leases = new Leases(connector, epoch, subscription, timeout);
        parts = new Parts(epoch, connector, leases, subscription);
        try {
            connector.connect().join();
            leases.open()
                    .orTimeout(Connector.FIRST_ATTEMPT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            close();
            throw Failures.explainAtStart(e);
        }
    }

    @Override
    public CompletableFuture<Duration> join(String node) {
        return parts().leases().join(node);
    }

    @Override
    public boolean isFirstStart() {
        return parts().leases().isFirstStart();
    }

    @Override
    public CompletableFuture<Renewal> renew(String node) {
        return parts().leases().renew(node);
    }

    @Override
    public CompletableFuture<Void> leave(String node) {
        return parts().connector().run(Script.LEAVE, new String[] {node}, reply -> null);
    }

    @Override
    public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
        String[] arguments = new String[2 + 2 * edits.size()];
        arguments[0] = node;
        arguments[1] = Long.toString(number);
        int next = 2;
        for (Edit edit : edits) {
            arguments[next++] = RecordText.field(edit.key());
            arguments[next++] = RecordText.of(edit, node);
        }
        Epoch epoch = parts().epoch();
        return parts().connector().run(Script.WRITE, arguments, reply -> {
            WriteReply.Status status = WriteReply.Status.valueOf(reply.get(0));
            if (status != WriteReply.Status.TAKEN) {
                return WriteReply.refused(status);
            }
            long stamp = Long.parseLong(reply.get(1));
            long highest = stamp;
            List<WriteReply.Result> results = new ArrayList<>(edits.size());
            for (int i = 0; i < edits.size(); i++) {
                String text = reply.size() == 2 ? "Q" : reply.get(i + 2);
                Outcome outcome = outcome(text);
                StoreRecord record = text.equals("Q")
                        ? edits.get(i).recordIfAlone(stamp)
                        : RecordText.parse(edits.get(i).key(), text, outcome == Outcome.APPLIED ? 0 : 1);
                highest = Math.max(highest, record.version());
                results.add(new WriteReply.Result(outcome, record));
            }
            epoch.saw(highest);
            epoch.wrote(node, number);
            return new WriteReply(status, results);
        });
    }

    @Override
    public boolean pipelinesWrites() {
        return true;
    }

    private static Outcome outcome(String result) {
        return result.startsWith("R") ? Outcome.REFUSED : result.equals("B") ? Outcome.BUSY : Outcome.APPLIED;
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return parts().connector()
                .run(
                        Script.READ,
                        fields(keys),
                        reply -> new ReadReply(
                                Long.parseLong(reply.get(0)), records(keys, reply.subList(1, reply.size()))));
    }

    /** Needs no script. A read does, since outside one a proxy may take the time from another server than the records. */
    @Override
    public CompletableFuture<List<StoreRecord>> peek(List<String> keys) {
        return parts().connector().call(open -> open.link().get(fields(keys)).thenApply(texts -> records(keys, texts)));
    }

    private static String[] fields(List<String> keys) {
        String[] fields = new String[keys.size()];
        Arrays.setAll(fields, i -> RecordText.field(keys.get(i)));
        return fields;
    }

    private static List<StoreRecord> records(List<String> keys, List<String> texts) {
        List<StoreRecord> records = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            records.add(RecordText.parse(keys.get(i), Objects.requireNonNullElse(texts.get(i), ""), 0));
        }
        return records;
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        boolean fromStart =
                after.isEmpty() || Arrays.compareUnsigned(after.getBytes(UTF_8), prefix.getBytes(UTF_8)) < 0;
        String bound = fromStart ? "[" + RecordText.field(prefix) : "(" + RecordText.field(after);
        String[] arguments = {bound, RecordText.field(prefix), Integer.toString(limit)};
        return parts().connector().run(Script.SCAN, arguments, reply -> {
            List<StoreRecord> records = new ArrayList<>(reply.size() / 2);
            for (int i = 1; i < reply.size(); i += 2) {
                records.add(RecordText.parse(RecordText.key(reply.get(i)), reply.get(i + 1), 0));
            }
            return new ReadReply(Long.parseLong(reply.get(0)), records);
        });
    }

    @Override
    public CompletableFuture<Boolean> sweep() {
        return parts().connector()
                .run(Script.SWEEP, new String[0], reply -> reply.get(0).equals("1"));
    }

    @Override
    public boolean deliversWakeUps() {
        return parts().subscription().isLive();
    }

    @Override
    public void reconnectLease() {
        parts().leases().reconnect();
    }

    @Override
    public void reconnect() {
        parts().leases().relocate();
        var unused = parts().connector().drop();
    }

    @Override
    public void close() {
        Parts open = parts;
        if (open != null) {
            open.leases().reconnect();
            open.connector().close();
        }
        own.close();
    }

    private Parts parts() {
        return Objects.requireNonNull(parts, "The store is not open");
    }
}
