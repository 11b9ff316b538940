package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contracts of {@link Lock} and {@link ReadWriteLock}. */
@SuppressWarnings("LockNotBeforeTry") // the tests are about each single call
abstract class JdkLocksTopic extends Topic {
    @Test
    void threadsOnTwoNodesLoseNoUpdate() {
        int[] count = {0};
        IntStream.range(0, 4)
                .mapToObj(index -> onThread("counter", () -> {
                    Lock lock = node(index).asLock(NAME);
                    for (int i = 0; i < 10; i++) {
                        lock.lock();
                        int before = count[0];
                        Thread.sleep(1);
                        count[0] = before + 1;
                        lock.unlock();
                    }
                    return true;
                }))
                .toList()
                .forEach(Waits::done);
        assertThat(count[0]).isEqualTo(40);
    }

    @Test
    void aThreadReEntersThroughAnyAdapterAndPassesTheQueue() throws Exception {
        a().asLock(NAME).lock();
        CompletableFuture<HeldLock> waiter = queue(b().request(NAME));
        assertThat(a().asLock(NAME).tryLock()).isTrue();
        a().asReadWriteLock(NAME).writeLock().lockInterruptibly();
        a().asLock(NAME).unlock();
        a().asLock(NAME).unlock();
        assertWaiting(waiter);
        a().asLock(NAME).unlock();
        done(waiter).close();
        assertThatThrownBy(a().asLock(NAME)::unlock).isInstanceOf(IllegalMonitorStateException.class);
    }

    @Test
    void anUnlockByAnotherThreadIsAnErrorAndFreesNothing() {
        Lock lock = a().asLock(NAME);
        lock.lock();
        assertThat(failure(onThread("stranger", Executors.callable(lock::unlock))))
                .isInstanceOf(IllegalMonitorStateException.class)
                .hasMessageContainingAll("stranger", NAME);
        assertThatThrownBy(a().asReadWriteLock(NAME).readLock()::unlock)
                .isInstanceOf(IllegalMonitorStateException.class);
        assertThat(done(onThread("stranger", () -> lock.tryLock()))).isFalse();
        lock.unlock();
        assertThat(isFree(b(), NAME)).isTrue();
    }

    @Test
    void tryLockGivesUpOnAHeldNameAndTakesAFreeOne() throws Exception {
        Lock lock = a().asLock(NAME);
        try (HeldLock other = hold(b().request(NAME))) {
            assertThat(lock.tryLock()).isFalse();
            assertThat(lock.tryLock(-1, DAYS)).isFalse();
            assertThat(lock.tryLock(SHORT.toMillis(), MILLISECONDS)).isFalse();
        }
        assertThat(lock.tryLock(Long.MAX_VALUE, DAYS)).isTrue();
        lock.unlock();
    }

    @Test
    void anInterruptEndsOnlyTheInterruptibleWaits() {
        Lock lock = a().asLock(NAME);
        Waits.Worker<Boolean> patient;
        try (HeldLock other = hold(b().request(NAME))) {
            for (Callable<?> wait : List.<Callable<?>>of(() -> lock.tryLock(1, DAYS), () -> {
                lock.lockInterruptibly();
                return true;
            })) {
                Waits.Worker<Boolean> waiter = onThread("interruptible", () -> {
                    assertThatThrownBy(wait::call).isInstanceOf(InterruptedException.class);
                    return Thread.interrupted();
                });
                awaitWaiters(NAME, 1);
                waiter.interrupt();
                assertThat(done(waiter)).as("the flag").isFalse();
                awaitWaiters(NAME, 0);
            }
            patient = onThread("patient", () -> {
                lock.lock();
                lock.unlock();
                return Thread.interrupted();
            });
            awaitWaiters(NAME, 1);
            patient.interrupt();
            assertWaiting(patient);
        }
        assertThat(done(patient)).as("the flag").isTrue();
    }

    @Test
    void anInterruptedThreadCanStillLockAndUnlock() {
        Lock lock = a().asLock(NAME);
        assertThat(done(onThread("interrupted", () -> {
                    Thread.currentThread().interrupt();
                    assertThat(lock.tryLock()).isTrue();
                    lock.unlock();
                    lock.lock();
                    assertThatThrownBy(lock::lockInterruptibly).isInstanceOf(InterruptedException.class);
                    lock.unlock();
                    return isFree(b(), NAME);
                })))
                .isTrue();
    }

    @Test
    void readersGoTogetherAndCannotUpgrade() throws Exception {
        ReadWriteLock locks = a().asReadWriteLock(NAME);
        locks.readLock().lock();
        hold(b().request(NAME).shared()).close();
        CompletableFuture<HeldLock> writer = queue(b().request(NAME));
        locks.readLock().lock();
        assertThat(locks.writeLock().tryLock()).isFalse();
        assertThat(locks.writeLock().tryLock(1, DAYS)).isFalse();
        assertThatThrownBy(locks.writeLock()::lock).isInstanceOf(DeadlockException.class);
        locks.readLock().unlock();
        assertWaiting(writer);
        locks.readLock().unlock();
        done(writer).close();
    }

    @Test
    void aWriterThatDowngradesLetsNoOtherWriterIn() {
        ReadWriteLock locks = a().asReadWriteLock(NAME);
        locks.writeLock().lock();
        CompletableFuture<HeldLock> writer = queue(b().request(NAME));
        locks.readLock().lock();
        locks.writeLock().unlock();
        assertWaiting(writer);
        locks.readLock().unlock();
        done(writer).close();
    }

    @Test
    void aLossFailsTheNextLockAndTheLastUnlockAndLeavesTheAdapterUsable() {
        Lock lock = a().asLock(NAME);
        lock.lock();
        try (HeldLock thief = hold(b().request(NAME).steal())) {
            assertThatThrownBy(lock::lock).isInstanceOf(LockLostException.class);
            assertThatThrownBy(lock::unlock).isInstanceOf(LockLostException.class);
            assertThat(lock.tryLock()).isFalse();
            assertThat(thief.isHeld()).isTrue();
        }
        lock.lock();
        lock.unlock();
    }

    @Test
    void itJoinsABodyThatHoldsTheName() {
        a().request(NAME).run(body -> {
            a().asLock(NAME).lock();
            a().asLock(NAME).unlock();
            assertThat(isFree(b(), NAME)).isFalse();
        });
    }

    @Test
    void aCycleFailsOneOfItsThreads() {
        CyclicBarrier both = new CyclicBarrier(2);
        List<Waits.Worker<Boolean>> threads = IntStream.range(0, 2)
                .mapToObj(index -> onThread("member", () -> {
                    Lock own = node(index).asLock("fork:" + index);
                    Lock other = node(index).asLock("fork:" + (1 - index));
                    own.lock();
                    try {
                        both.await();
                        other.lock();
                        other.unlock();
                        return true;
                    } finally {
                        own.unlock();
                    }
                }))
                .toList();
        assertThat(threads.stream().map(Waits::failure).filter(Objects::nonNull))
                .singleElement()
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void aBadNameAndAConditionAreRefusedAtOnce() {
        assertThatThrownBy(() -> a().asLock("-reserved")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(a().asLock(NAME)::newCondition).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void aTimeOutShorterThanARoundTripStillTellsAFreeLockFromATakenOne() throws InterruptedException {
        Lock lock = a().asLock(NAME);
        assertThat(lock.tryLock(1, TimeUnit.NANOSECONDS)).isTrue();
        assertThat(done(onThread("other", () -> b().asLock(NAME).tryLock(1, TimeUnit.NANOSECONDS))))
                .isFalse();
        lock.unlock();
    }
}
