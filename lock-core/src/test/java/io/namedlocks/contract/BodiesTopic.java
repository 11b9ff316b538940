package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** How long bodies and handles hold, and which options go together. */
abstract class BodiesTopic extends Topic {

    @Test
    void holdsWhileTheBodyRunsAndHasReleasedWhenTheCallerSeesItsResultOrFailure() {
        HeldLock ended = a().request(NAME).call(lock -> {
            assertThat(lock.isHeld()).isTrue();
            assertThat(isFree(b(), NAME)).isFalse();
            assertThat(isFree(b(), "another")).isTrue();
            return lock;
        });
        assertThat(ended.isHeld()).isFalse();
        assertThat(isFree(b(), NAME)).isTrue();

        for (Throwable thrown : List.of(new IOException("checked"), new IllegalStateException(), new LinkageError())) {
            assertThatThrownBy(() -> a().request(NAME).run(lock -> {
                        throw thrown;
                    }))
                    .isSameAs(thrown);
            assertThat(isFree(b(), NAME)).isTrue();
        }
    }

    @Test
    void closesAHandleFromAnyThreadAndOnlyOnce() {
        HeldLock handle = a().request(NAME).acquire();
        assertThat(handle.name()).isEqualTo(NAME);
        assertThat(handle.mode()).isEqualTo(LockMode.EXCLUSIVE);
        handle.checkHeld();
        done(CompletableFuture.runAsync(handle::close));
        assertThat(handle.isHeld()).isFalse();
        assertThatIllegalStateException().isThrownBy(handle::checkHeld);

        try (HeldLock successor = b().request(NAME).acquireIfAvailable().orElseThrow()) {
            handle.close();
            assertThat(successor.isHeld()).isTrue();
            assertThat(isFree(a(), NAME)).isFalse();
        }
        assertThat(handle.lost().toCompletableFuture()).isNotDone();
    }

    @Test
    void knowsTheInnermostBodyOfTheThread() {
        a().request("outer").run(outer -> {
            a().request("inner").run(inner -> {
                assertThat(HeldLock.current()).containsSame(inner);
                a().assertHeld("outer");
            });
            try (HeldLock handle = a().request("handle").acquire()) {
                assertThat(HeldLock.current()).containsSame(outer);
                a().assertHeld(handle.name());
            }
            assertThatIllegalStateException()
                    .isThrownBy(() -> a().assertHeld("inner"))
                    .withMessageContaining("inner");
            assertThat(done(onThread("other", HeldLock::current))).isEmpty();
            assertThat(failure(CompletableFuture.runAsync(
                            () -> a().assertHeld("outer"), task -> new Thread(task).start())))
                    .isInstanceOf(IllegalStateException.class);
        });
        assertThat(HeldLock.current()).isEmpty();
    }

    @Test
    void leavesARequestUnchangedByTheOptionsDerivedFromIt() {
        LockRequest request = a().request(NAME);
        assertThat(request.shared().call(HeldLock::mode)).isEqualTo(LockMode.SHARED);
        assertThat(request.call(HeldLock::mode)).isEqualTo(LockMode.EXCLUSIVE);
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // each call throws in place of returning one
    void refusesOptionsThatDoNotGoTogetherWithoutTouchingTheHolder() {
        LockRequest request = a().request(NAME);
        CompletableFuture<Void> signal = new CompletableFuture<>();
        try (HeldLock holder = hold(request)) {
            List<Supplier<Object>> refused = List.of(
                    () -> request.steal().shared().acquire(),
                    () -> request.shared().steal().acquireAsync(),
                    () -> request.steal().signal(signal).acquire(),
                    () -> request.signal(signal).steal().call(Topic::never),
                    () -> request.steal().runIfAvailable(Topic::never),
                    () -> request.steal().acquireIfAvailableAsync(),
                    () -> request.signal(signal).acquireIfAvailable(),
                    () -> request.signal(signal).callIfAvailableAsync(Topic::never),
                    () -> request.timeout(Duration.ZERO),
                    () -> request.timeout(Duration.ofSeconds(-1)),
                    () -> request.maxHold(Duration.ZERO));
            assertThat(refused)
                    .allSatisfy(call -> assertThatIllegalArgumentException().isThrownBy(call::get));
            assertThat(holder.isHeld()).isTrue();
        }
    }

    @Test
    void takesDurationsTooLongForNanoseconds() {
        Duration ages = Duration.ofSeconds(Long.MAX_VALUE);
        HeldLock holder = hold(a().request(NAME).maxHold(ages));
        var waiter = queue(b().request(NAME).timeout(ages));
        assertWaiting(waiter);
        holder.close();
        done(waiter).close();
    }

    @Test
    void aBlockingBodyMayNotReturnUnfinishedWork() {
        CompletableFuture<String> running = new CompletableFuture<>();
        Flow.Publisher<String> lazy = subscriber -> {};
        for (Object work : List.of(
                running,
                running.minimalCompletionStage(),
                new FutureTask<>(() -> 1),
                lazy,
                Stream.of(1),
                List.of(1).iterator(),
                List.of(1).spliterator(),
                Optional.of(running))) {
            assertThatThrownBy(() -> a().request(NAME).call(lock -> work))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll(NAME, "callAsync");
            assertThatThrownBy(() -> a().request(NAME).callIfAvailable(lock -> work))
                    .isInstanceOf(IllegalStateException.class);
        }
        CompletionStage<String> over = a().request(NAME).call(lock -> CompletableFuture.completedStage("over"));
        assertThat(done(over)).isEqualTo("over");
    }
}
