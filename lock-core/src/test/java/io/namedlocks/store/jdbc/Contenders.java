package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/** Threads on several nodes that take one lock over and over, and watch for two holders or a falling token. */
final class Contenders implements AutoCloseable {
    private final List<CompletableFuture<Boolean>> threads = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private final List<HeldLock> inside = new ArrayList<>();
    private final AtomicIntegerArray grants;
    private long lastToken;
    private volatile boolean stopped;

    Contenders(NamedLockRegistry... nodes) {
        grants = new AtomicIntegerArray(nodes.length);
        for (int i = 0; i < 2 * nodes.length; i++) {
            int node = i % nodes.length;
            threads.add(onThread("contender", () -> contend(nodes[node], node)));
        }
    }

    /** Waits until each node has had the lock this many more times. */
    void awaitGrants(int count) {
        for (int i = 0; i < grants.length(); i++) {
            int node = i;
            int goal = grants.get(node) + count;
            soon().until(() -> grants.get(node) >= goal);
        }
    }

    /** Stops the threads, and fails if one saw a violation. */
    @Override
    public void close() {
        stopped = true;
        threads.forEach(thread -> done(thread));
        assertThat(violations).isEmpty();
    }

    private boolean contend(NamedLockRegistry locks, int node) {
        while (!stopped) {
            try {
                locks.request("contended").interruptOnLoss(false).run(lock -> {
                    enter(lock);
                    LockSupport.parkNanos(200_000);
                    leave(lock);
                });
                grants.incrementAndGet(node);
            } catch (LockStoreException | LockLostException duringAFault) {
                LockSupport.parkNanos(10_000_000);
            }
        }
        return true;
    }

    private synchronized void enter(HeldLock lock) {
        if (lock.isHeld()) {
            if (lock.token() <= lastToken || inside.stream().anyMatch(HeldLock::isHeld)) {
                violations.add("token " + lock.token() + " after " + lastToken + ", beside " + inside);
            }
            lastToken = lock.token();
        }
        inside.add(lock);
    }

    private synchronized void leave(HeldLock lock) {
        inside.remove(lock);
    }
}
