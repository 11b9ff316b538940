package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;

/** A namespace of the test's own, and whatever it has started, closed in reverse order. */
abstract class RedisFixture {
    static final Duration LONG_LEASE = Duration.ofMinutes(1);

    final String namespace = TestRedis.namespace();
    final String state = TestRedis.stateKey(namespace);
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : started) {
            each.close();
        }
    }

    <T extends AutoCloseable> T own(T resource) {
        started.push(resource);
        return resource;
    }

    StoreNode open(LockStore store, Duration lease) {
        return own(new StoreNode(store, namespace, lease));
    }

    /** A node that has joined and can write. */
    StoreNode joined(LockStore store, Duration lease) {
        StoreNode node = open(store, lease);
        awaitPause(node);
        return node;
    }

    static void awaitPause(StoreNode node) {
        soon().ignoreExceptions().until(() -> node.join().isZero());
    }

    /** The answer to the first renewal that gets one. */
    static boolean renews(StoreNode node) {
        return soon().ignoreExceptions().until(node::renew, any -> true).renewed();
    }

    NamedLockRegistry registry(LockStore store, Duration lease) {
        return own(NamedLockRegistry.builder()
                .store(store)
                .namespace(namespace)
                .lease(lease)
                .shutdownGrace(Duration.ofMillis(100))
                .build());
    }
}
