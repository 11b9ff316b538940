package io.namedlocks.engine;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockListener;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUse;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.Leftovers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ListenerTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();

    @Test
    void aListenerThatThrowsLeaksNoLockAndHidesNoEventFromTheNext() {
        NamedLockRegistry locks = NamedLockRegistry.builder()
                .listener(listener(event -> {
                    throw new LinkageError("a broken listener");
                }))
                .listener(listener(heard::add))
                .build();
        LockRequest request = locks.request("x");

        var waiter = request.call(lock -> {
            request.run(reentered -> {});
            assertThat(done(request.acquireIfAvailableAsync())).isEmpty();
            assertThat(failure(request.timeout(Duration.ofMillis(200)).acquireAsync()))
                    .isInstanceOf(LockTimeoutException.class);
            return List.of(request.callAsync(next -> completedFuture("ran")));
        });
        assertThat(done(waiter.get(0))).isEqualTo("ran");
        HeldLock evicted = request.acquire();
        locks.evict("x", evicted.token());
        done(evicted.lost());
        evicted.close();
        eventually(() -> assertThat(heard).contains("EVICTED")); // A loss is told on the executor.

        assertThat(heard)
                .containsExactlyInAnyOrder(
                        "ACQUIRED",
                        "skipped",
                        "waits",
                        "TIMEOUT",
                        "waits",
                        "released",
                        "ACQUIRED",
                        "released",
                        "ACQUIRED",
                        "EVICTED");
        eventually(() -> assertThat(Leftovers.in(locks, Set.of("x"))).isEmpty());
    }

    private static LockListener listener(Consumer<String> events) {
        return new LockListener() {
            @Override
            public void waitStarted(LockUse use) {
                events.accept("waits");
            }

            @Override
            public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
                events.accept(outcome.name());
            }

            @Override
            public void skipped(LockUse use) {
                events.accept("skipped");
            }

            @Override
            public void holdEnded(LockUse use, long nanos, Reason loss) {
                events.accept(loss == null ? "released" : loss.name());
            }
        };
    }
}
