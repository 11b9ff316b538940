package io.namedlocks.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.namedlocks.HeldLock;
import io.namedlocks.LockListener;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUse;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.contract.Waits;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.testservers.JavaProcess;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OverloadTest {

    @ParameterizedTest
    @CsvSource({"stack, local", "stack, cluster", "heap, local", "heap, cluster"})
    void afterAnErrorEveryWaitEndsAndEveryNameIsFreed(String what, String where) {
        try (JavaProcess process = JavaProcess.main(OverloadMain.class)
                .jvmOptions("-Xmx24m")
                .args(what, where)
                .start()) {
            assertThat(process.awaitExit()).as(process::output).isZero();
        }
    }

    /** A class whose initializer has met a full heap fails in this way from then on. */
    @Test
    void anErrorOfAnyKindLeavesNoNameHeld() {
        Executor broken = task -> {
            throw new NoClassDefFoundError("Could not initialize class");
        };
        try (NamedLockRegistry locks =
                NamedLockRegistry.builder().executor(broken).build()) {
            assertThat(Waits.failure(locks.request("x").callAsync(CompletableFuture::completedFuture)))
                    .hasMessageContaining("an error on this node");
            assertThat(locks.request("x").call(HeldLock::isHeld)).isTrue();
        }
    }

    /** A full heap can break a chain of stages: here after the round's read, or after its claim. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anAsyncRoundThatLosesAStepEndsAndFreesItsLock(int lostStep) {
        ManualScheduler clock = new ManualScheduler(Instant.parse("2030-01-01T00:00:00Z"));
        AtomicInteger steps = new AtomicInteger();
        Executor lossy = task -> {
            if (!(task instanceof CompletableFuture.AsynchronousCompletionTask)
                    || steps.incrementAndGet() != lostStep) {
                task.run();
            }
        };
        try (NamedLockRegistry locks = new RegistryBuilder()
                .scheduler(clock)
                .executor(lossy)
                .shutdownGrace(Duration.ZERO)
                .build()) {
            Round round = locks.round("invoices").every(Duration.ofMinutes(1));
            var call = round.callIfDueAsync(CompletableFuture::completedFuture);
            assertThat(call).isNotDone();

            clock.advance(Duration.ofMinutes(10));

            assertThat(Waits.failure(call)).isInstanceOf(LockStoreException.class);
            assertThat(round.runIfDue(lock -> {})).isTrue();
        }
    }

    @Test
    void aBusyExecutorDoesNotHoldUpAsyncTimeOuts() {
        Queue<Runnable> neverRun = new ConcurrentLinkedQueue<>();
        try (NamedLockRegistry locks =
                        NamedLockRegistry.builder().executor(neverRun::add).build();
                HeldLock holder = locks.request("x").acquire()) {
            assertThat(Waits.failure(
                            locks.request("x").timeout(Duration.ofMillis(1)).acquireAsync()))
                    .isInstanceOf(LockTimeoutException.class);
        }
    }

    @Test
    void aTimeOutWhoseCallbackBlocksDoesNotHoldUpTheNext() {
        try (NamedLockRegistry locks = NamedLockRegistry.inMemory();
                HeldLock holder = locks.request("x").acquire()) {
            CountDownLatch together = new CountDownLatch(20);
            List<CompletableFuture<Boolean>> calls = Stream.generate(() -> locks.request("x")
                            .timeout(Duration.ofMillis(200))
                            .acquireAsync()
                            .handle((lock, failure) -> {
                                together.countDown();
                                return assertDoesNotThrow(() -> together.await(30, TimeUnit.SECONDS));
                            }))
                    .limit(20)
                    .toList();
            assertThat(calls).allMatch(Waits::done);
        }
    }

    @Test
    void aBurstOfTimeOutsStartsFewThreadsAndMakesNoExceptionOnTheTimer() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        LockListener listener = new LockListener() {
            @Override
            public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
                threads.add(Thread.currentThread());
            }
        };
        try (NamedLockRegistry locks =
                        NamedLockRegistry.builder().listener(listener).build();
                HeldLock holder = locks.request("x").acquire()) {
            List<CompletableFuture<HeldLock>> calls = Stream.generate(
                            locks.request("x").timeout(Duration.ofMillis(200))::acquireAsync)
                    .limit(20_000)
                    .toList();
            assertThat(calls).allSatisfy(call -> assertThat(Waits.failure(call)).hasMessageContaining("held by"));
            assertThat(threads).hasSizeLessThan(50);
            assertThat(Waits.failure(calls.get(0)).getStackTrace())
                    .isNotEmpty()
                    .noneMatch(frame -> frame.getClassName().startsWith(ScheduledThreadPoolExecutor.class.getName()));
        }
    }
}
