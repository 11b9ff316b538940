package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A store and its nodes on one thread, where nothing happens until time is moved. Times are in milliseconds. */
final class World {
    static final String NAMESPACE = "simulated";
    static final int LEASE = 2000;

    final ManualScheduler clock = new ManualScheduler(Instant.parse("2025-01-01T00:00:00Z"));
    final MemoryServer server = new MemoryServer(clock);
    final Arrivals arrivals = new Arrivals();

    /** A way to the store that no fault touches. */
    final LockStore store = server.connect();

    World() {
        store.open(NAMESPACE, Duration.ofDays(1), Duration.ofDays(1), (key, record) -> {});
    }

    /** Starts a node with a true clock on a prompt network, and lets it join. */
    SimulatedNode start(String name) {
        SimulatedNode node = new SimulatedNode(this, name, 1, Network.PROMPT);
        pass(10);
        return node;
    }

    long now() {
        return TimeUnit.NANOSECONDS.toMillis(clock.nanoTime());
    }

    void pass(int millis) {
        clock.advance(Duration.ofMillis(millis));
    }

    void after(int millis, Runnable task) {
        var unused = clock.schedule(task, TimeUnit.MILLISECONDS.toNanos(millis));
    }

    /** Moves time, a millisecond at a time, until the request has ended, and returns its result. */
    <T> T await(CompletionStage<T> stage) {
        CompletableFuture<T> request = stage.toCompletableFuture();
        pass(0);
        for (int waited = 0; !request.isDone(); waited++) {
            assertThat(waited).as("milliseconds without an end").isLessThan(20 * LEASE);
            pass(1);
        }
        return request.join();
    }

    /** The entries that the store has for a lock. */
    List<Entry> entries(String name) {
        return store.read(List.of(keyOf(name))).join().records().get(0).entries();
    }

    List<StoreRecord> records() {
        return store.scan("", "", 1000).join().records();
    }

    static String keyOf(String name) {
        return "l:" + name;
    }

    /** Has an operator's node mark a holder. Its link then breaks, since the one thread can't wait for the holder's node. */
    void evict(String name, long token, Runnable beforeEachWrite) {
        SimulatedNode operator = new SimulatedNode(this, "operator", 1, Network.INSTANT);
        operator.link.network = method -> {
            if (method.equals("write")) {
                beforeEachWrite.run();
            }
            if (!method.equals("read") || operator.link.writes.isEmpty()) {
                return Fate.INSTANT;
            }
            return new Fate(Fate.NEVER, Fate.NEVER, Fate.NEVER, 0);
        };
        LockSupport.unpark(Thread.currentThread()); // Cuts short the pause before that read.
        try {
            operator.locks.evict(name, token);
        } catch (LockStoreException marked) {
            assertThat(marked).hasMessageContaining("Connection reset");
        }
        operator.shutDown();
    }
}
