package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisCluster;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Stores on the test servers. All share one set of I/O threads. */
public final class TestRedis {
    static final RedisClient CLIENT = RedisClient.create();
    private static final Map<String, Boolean> BEGUN = new ConcurrentHashMap<>();

    private TestRedis() {}

    public static LockStore store(String uri) {
        return RedisLockStore.of(CLIENT, RedisURI.create(uri));
    }

    public static LockStore store(RedisCluster cluster) {
        return RedisLockStore.ofCluster(CLIENT, nodesOf(cluster));
    }

    static List<RedisURI> nodesOf(RedisCluster cluster) {
        return cluster.servers().stream()
                .map(node -> RedisURI.create(node.uri().replace("//", "//" + RedisCluster.PASSWORD + "@")))
                .toList();
    }

    /** Begins a namespace's epoch under a very short lease, so that a test on a young server need not sit out a long one. */
    public static void skipFirstPause(LockStore store, String namespace) {
        try (StoreNode node = new StoreNode(store, namespace, Duration.ofMillis(1))) {
            soon().ignoreExceptions().until(() -> node.join().isZero());
            StoreNode.get(store.leave(node.id()));
            node.sweep();
        }
    }

    /** A store from the supplier, for a namespace whose first pause has been skipped. */
    static LockStore ready(Supplier<LockStore> stores, String namespace) {
        BEGUN.computeIfAbsent(namespace, absent -> {
            skipFirstPause(stores.get(), namespace);
            return true;
        });
        return stores.get();
    }

    static String namespace() {
        return "t-" + UUID.randomUUID();
    }

    static String stateKey(String namespace) {
        return new Keyspace(namespace).state;
    }
}
