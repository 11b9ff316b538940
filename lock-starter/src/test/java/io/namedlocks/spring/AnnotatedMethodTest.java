package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.Attempt;
import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockMode;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = {"app.prefix=shop", "app.wait=PT0.02S"})
@Import(AnnotatedMethodTest.Drafts.class)
class AnnotatedMethodTest extends LockedApp {
    static class Drafts {
        private int count;

        @NamedLock(name = "draft:#{#id}")
        <T> T update(long id, Callable<T> work) throws Exception {
            return work.call();
        }

        @NamedLock(name = "draft:#{#id}", mode = LockMode.SHARED, timeout = "${app.wait}")
        void read(long id, Runnable work) {
            work.run();
        }

        @NamedLock("${app.prefix}:count")
        int increment() {
            int before = count;
            LockSupport.parkNanos(1);
            count = before + 1;
            return count;
        }

        @NamedLock("account:#{#from}")
        @NamedLock("account:#{#to}")
        List<String> transfer(long from, long to) {
            return HeldLock.current().orElseThrow().names();
        }

        @NamedLock(name = "folder:#{#from}", mode = LockMode.SHARED)
        @NamedLock("folder:#{#to}")
        void copy(long from, long to, Runnable work) {
            work.run();
        }

        @NamedLock(name = "slow", maxHold = "20ms", timeout = "Forever")
        void sleepUntilInterrupted() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @NamedLock(name = "slow", interruptOnLoss = false)
        void uninterrupted(Runnable work) {
            work.run();
        }

        @NamedLock(name = "round", ifAvailable = true)
        void nothing(Runnable work) {
            work.run();
        }

        @NamedLock(name = "round", ifAvailable = true)
        Optional<String> optional() {
            return Optional.of("ran");
        }

        @NamedLock(name = "round", ifAvailable = true)
        Attempt<String> attempt() {
            return Attempt.of("ran");
        }

        @NamedLock(name = "round", ifAvailable = true)
        int number() {
            return 7;
        }
    }

    @Autowired
    Drafts drafts;

    @Test
    void holdsTheExpandedNameForTheMethodAndShowsTheMethodAsOwner() throws Exception {
        LockInfo seen = drafts.update(42, () -> locks.query().held().get(0));
        assertThat(seen.name()).isEqualTo("draft:42");
        assertThat(seen.mode()).isEqualTo(LockMode.EXCLUSIVE);
        assertThat(seen.owner()).isEqualTo("AnnotatedMethodTest.Drafts.update");
        assertThat(held()).isEmpty();
    }

    @Test
    void losesNoUpdateUnderContention() {
        Executor threads = task -> new Thread(task).start();
        CompletableFuture.allOf(IntStream.range(0, 8)
                        .mapToObj(i -> CompletableFuture.runAsync(
                                () -> IntStream.range(0, 100).forEach(n -> drafts.increment()), threads))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        assertThat(drafts.increment()).isEqualTo(801);
    }

    @Test
    void passesOnACheckedExceptionAsTheSameObject() {
        IOException failure = new IOException("disk");
        assertThatThrownBy(() -> drafts.update(1, () -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void reentersItsOwnLock() throws Exception {
        assertThat(drafts.update(1, () -> drafts.update(1, this::held))).containsExactly("draft:1");
    }

    @Test
    void sharesWithReadersAndTimesOutBehindAWriter() {
        try (HeldLock reader = locks.request("draft:1").shared().acquireAsync().join()) {
            drafts.read(1, () -> assertThat(held()).containsExactly("draft:1", "draft:1"));
        }
        try (HeldLock writer = Apps.occupy(locks, "draft:1")) {
            assertThatThrownBy(() -> drafts.read(1, () -> {}))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContaining("20 ms");
        }
    }

    @Test
    void repeatedAnnotationsTakeTheirNamesInOneOrder() {
        assertThat(drafts.transfer(2, 1)).containsExactly("account:1", "account:2");
        assertThat(drafts.transfer(1, 1)).containsExactly("account:1");
    }

    @Test
    void repeatedAnnotationsKeepTheirOwnModes() {
        try (HeldLock reader = locks.request("folder:1").shared().acquireAsync().join()) {
            drafts.copy(1, 2, () -> {
                assertThat(locks.query("folder:2").held())
                        .extracting(LockInfo::mode)
                        .containsExactly(LockMode.EXCLUSIVE);
                assertThatThrownBy(() -> locks.request("folder:1").run(lock -> {}))
                        .isInstanceOf(DeadlockException.class);
            });
        }
        drafts.copy(
                1,
                1,
                () -> assertThat(locks.query().held())
                        .extracting(LockInfo::mode)
                        .containsExactly(LockMode.EXCLUSIVE));
    }

    @Test
    void maxHoldInterruptsTheMethodAndFailsTheCall() {
        assertThatThrownBy(drafts::sleepUntilInterrupted)
                .isInstanceOfSatisfying(
                        LockLostException.class,
                        lost -> assertThat(lost.reason()).isEqualTo(Reason.MAX_HOLD));
    }

    @Test
    void aLossFailsButDoesNotInterruptAMethodThatAsksNotToBe() {
        AtomicBoolean interrupted = new AtomicBoolean(true);
        assertThatThrownBy(() -> drafts.uninterrupted(() -> {
                    Apps.steal(locks, "slow");
                    interrupted.set(Thread.currentThread().isInterrupted());
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(interrupted).isFalse();
    }

    @Test
    void aSkippedCallGivesItsTypesEmptyResultAndNeverAZero() {
        AtomicInteger runs = new AtomicInteger();
        try (HeldLock other = Apps.occupy(locks, "round")) {
            drafts.nothing(runs::incrementAndGet);
            assertThat(runs).hasValue(0);
            assertThat(drafts.optional()).isEmpty();
            assertThat(drafts.attempt().skipped()).isTrue();
            assertThatThrownBy(drafts::number)
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContainingAll("Drafts.number", "'round'", "held by");
        }
        drafts.nothing(runs::incrementAndGet);
        assertThat(runs).hasValue(1);
        assertThat(drafts.optional()).contains("ran");
        assertThat(drafts.attempt().value()).isEqualTo("ran");
        assertThat(drafts.number()).isEqualTo(7);
    }

    @Test
    void aGenericMethodThatReturnsUnfinishedWorkFails() throws Exception {
        assertThatThrownBy(() -> drafts.update(1, CompletableFuture::new)).hasMessageContaining("without the lock");
        assertThat(drafts.update(1, () -> CompletableFuture.completedFuture("done"))
                        .join())
                .isEqualTo("done");
    }
}
