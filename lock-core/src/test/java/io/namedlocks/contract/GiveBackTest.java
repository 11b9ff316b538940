package io.namedlocks.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.store.LockStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request for several names that times out must give back those it took, and must not wait long for that. */
@Execution(ExecutionMode.CONCURRENT)
class GiveBackTest {
    private final MemoryServer server = new MemoryServer(new SystemScheduler("store-clock"));
    private final AtomicBoolean writesHang = new AtomicBoolean();
    private final AtomicBoolean writeGivenUp = new AtomicBoolean();

    private final LockStore slow = new ForwardingStore(server.connect()) {
        @Override
        protected <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call) {
            return writesHang.get() && method.equals("write") ? new CompletableFuture<>() : call.get();
        }

        @Override
        protected void wake(Runnable delivery) {
            delivery.run();
        }

        @Override
        public void reconnect() {
            writeGivenUp.set(true);
        }
    };

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTimeOutIsNotHeldUpByAReleaseThatTheStoreDoesNotConfirm(boolean async) {
        try (NamedLockRegistry other = registry(server.connect());
                NamedLockRegistry locks = registry(slow);
                HeldLock second = other.request("second").acquire()) {
            LockRequest both = locks.request("first", second.name()).timeout(Duration.ofSeconds(2));
            CompletableFuture<HeldLock> call = async ? both.acquireAsync() : Waits.onThread("caller", both::acquire);
            Waits.eventually(() -> assertThat(other.query().pending()).hasSize(1));
            writesHang.set(true);

            assertThat(Waits.failure(call)).isInstanceOf(LockTimeoutException.class);
            assertThat(writeGivenUp).isFalse();

            writesHang.set(false);
            other.request("first").acquire().close();
        }
    }

    private static NamedLockRegistry registry(LockStore store) {
        return NamedLockRegistry.builder().store(store).namespace("test").build();
    }
}
