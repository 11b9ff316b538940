package io.namedlocks.store.jdbc;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.Waits;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import java.time.Duration;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.AfterEach;

/** A namespace for one test, and nodes that are closed after it. */
abstract class JdbcFixture {
    static final Duration LONG_LEASE = Duration.ofMinutes(2);

    final String namespace = "t-" + UUID.randomUUID();
    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : open) {
            each.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        open.push(resource);
        return resource;
    }

    static LockStore store(String url) {
        return new UrlStores().connect(url);
    }

    StoreNode node(LockStore store) {
        return node(store, LONG_LEASE);
    }

    StoreNode node(LockStore store, Duration lease) {
        StoreNode node = closing(new StoreNode(store, namespace, lease));
        node.join();
        return node;
    }

    NamedLockRegistry registry(LockStore store, Duration lease) {
        return closing(NamedLockRegistry.builder()
                .store(store)
                .namespace(namespace)
                .lease(lease)
                .timeout(Waits.LIMIT)
                .shutdownGrace(Duration.ZERO)
                .build());
    }
}
