package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * Registries that compete for two names: one that passes quickly, and one that its holder keeps until it is lost. Each
 * grant checks that the holder before no longer believes in its lock, and that the token has risen.
 */
final class Load implements AutoCloseable {
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private final Name quick = new Name("quick");
    private final Name kept = new Name("kept");
    private volatile boolean running = true;

    Load(NamedLockRegistry... registries) {
        for (NamedLockRegistry registry : registries) {
            for (Name name : List.of(quick, quick, kept)) {
                threads.add(new Thread(() -> compete(registry, name), "load-" + name.text));
            }
        }
        threads.forEach(Thread::start);
    }

    /** Waits until the quick name has passed many more times, and the other has had this many holders in all. */
    void awaitProgress(int holdersOfKeptName) {
        soon().until(() -> kept.grants() >= holdersOfKeptName);
        int target = quick.grants() + 50;
        soon().until(() -> quick.grants() >= target);
        assertThat(violations).isEmpty();
    }

    int holdersOfKeptName() {
        return kept.grants();
    }

    private void compete(NamedLockRegistry registry, Name name) {
        while (running) {
            try {
                registry.request(name.text)
                        .timeout(Duration.ofSeconds(5))
                        .interruptOnLoss(false)
                        .run(lock -> hold(name, lock));
            } catch (LockLostException | LockStoreException | LockTimeoutException expected) {
                LockSupport.parkNanos(5_000_000);
            } catch (RuntimeException e) {
                violations.add(e.toString());
                return;
            }
        }
    }

    private void hold(Name name, HeldLock lock) {
        name.granted(lock);
        do {
            LockSupport.parkNanos(1_000_000);
        } while (name.equals(kept) && running && lock.isHeld());
    }

    @Override
    public void close() throws InterruptedException {
        running = false;
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(violations).isEmpty();
    }

    private final class Name {
        final String text;
        private HeldLock last;
        private int grants;

        Name(String text) {
            this.text = text;
        }

        synchronized void granted(HeldLock lock) {
            boolean overlaps = last != null && last.isHeld();
            if (!lock.isHeld()) {
                return; // lost before this thread got here, so a successor may have come first
            }
            if (overlaps) {
                violations.add("two holders of " + text);
            }
            if (last != null && lock.token() <= last.token()) {
                violations.add("the token of " + text + " went from " + last.token() + " to " + lock.token());
            }
            last = lock;
            grants++;
        }

        synchronized int grants() {
            return grants;
        }
    }
}
