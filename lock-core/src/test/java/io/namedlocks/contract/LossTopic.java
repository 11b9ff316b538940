package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Steal, {@code maxHold} and eviction, and what a loss does to its holder. */
abstract class LossTopic extends Topic {

    @Test
    void stealEvictsEveryHolderAndWaitersKeepTheirOrderBehindTheThief() {
        var readers =
                List.of(hold(a().request(NAME).shared()), hold(b().request(NAME).shared()));
        var first = queue(a().request(NAME).owner("first"));
        var second = queue(b().request(NAME).owner("second"));

        HeldLock thief = hold(b().request(NAME).steal());
        assertThat(readers).noneMatch(HeldLock::isHeld).allMatch(reader -> reader.token() < thief.token());
        for (HeldLock reader : readers) {
            assertThat(done(reader.lost()).reason()).isEqualTo(Reason.STOLEN);
            assertThatThrownBy(reader::checkHeld)
                    .isInstanceOf(LockLostException.class)
                    .hasMessageContaining(NAME);
            reader.close();
        }
        assertWaiting(first, second);
        assertThat(a().query().held()).extracting(LockInfo::token).containsExactly(thief.token());
        assertThat(a().query().pending()).extracting(LockInfo::owner).containsExactly("first", "second");

        thief.close();
        assertThat(done(first).token()).isGreaterThan(thief.token());
        assertWaiting(second);
        done(first).close();
        assertThat(done(second).token()).isGreaterThan(done(first).token());
        done(second).close();
    }

    @Test
    void stealTakesAFreeNameAndTakesFromAThief() {
        HeldLock holder = hold(a().request(NAME).steal());
        for (int index : new int[] {0, 1, 0}) {
            HeldLock thief = hold(node(index).request(NAME).steal());
            assertThat(holder.isHeld()).isFalse();
            assertThat(thief.token()).isGreaterThan(holder.token());
            holder = thief;
        }
        holder.close();
    }

    @Test
    void interruptsABodyAndEndsItsCallWithTheLossButNotWithTheInterrupt() {
        var thief = new CompletableFuture<CompletableFuture<HeldLock>>();
        assertThatThrownBy(() -> a().request(NAME).call(lock -> {
                    thief.complete(b().request(NAME).steal().acquireAsync());
                    long end = System.nanoTime() + Waits.LIMIT.toNanos();
                    while (!Thread.currentThread().isInterrupted()) {
                        assertThat(end - System.nanoTime()).isPositive();
                        LockSupport.parkNanos(SHORT.toNanos());
                    }
                    assertThat(lock.isHeld()).isFalse();
                    return "returned all the same";
                }))
                .isInstanceOfSatisfying(
                        LockLostException.class,
                        lost -> assertThat(lost.reason()).isEqualTo(Reason.STOLEN));
        assertThat(Thread.interrupted()).isFalse();
        done(done(thief)).close();
    }

    @Test
    void letsABodyFinishWithoutAnInterruptIfAskedAndStillReportsTheLoss() {
        IOException own = new IOException("the body's own failure");
        assertThatThrownBy(() -> a().request(NAME).interruptOnLoss(false).run(lock -> {
                    hold(b().request(NAME).steal()).close();
                    done(lock.lost());
                    assertThat(Thread.interrupted()).isFalse();
                    assertThatThrownBy(() -> a().assertHeld(NAME)).isInstanceOf(LockLostException.class);
                    throw own;
                }))
                .isInstanceOf(LockLostException.class)
                .hasSuppressedException(own);
    }

    @Test
    void keepsAnInterruptThatIsNotItsOwn() {
        LockRequest request = a().request(NAME);
        LockRequest thief = b().request(NAME).steal();
        assertThat(done(onThread("body", () -> {
                    assertThatThrownBy(() -> request.run(lock -> {
                                Thread.currentThread().interrupt();
                                var stolen = thief.acquireAsync();
                                // join() would lower the flag for as long as it parks.
                                while (!stolen.isDone()
                                        || !lock.lost().toCompletableFuture().isDone()) {
                                    Thread.onSpinWait();
                                }
                                stolen.join().close();
                            }))
                            .isInstanceOf(LockLostException.class);
                    return Thread.interrupted();
                })))
                .isTrue();
    }

    @Test
    void maxHoldFreesTheNameWithoutWaitingForItsHolder() {
        HeldLock first = hold(b().request(NAME));
        var limited = queue(a().request(NAME).maxHold(Duration.ofMillis(500)));
        var next = queue(b().request(NAME));
        long start = System.nanoTime();
        first.close();

        done(next);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(500));
        assertThat(done(limited).isHeld()).isFalse();
        assertThat(done(done(limited).lost()).reason()).isEqualTo(Reason.MAX_HOLD);
        done(limited).close();
        assertThat(isFree(a(), NAME)).isFalse();
        done(next).close();
    }

    @Test
    void evictsOnlyTheHolderWithTheGivenToken() {
        HeldLock evicted = hold(a().request(NAME).shared());
        HeldLock spared = hold(a().request(NAME).shared());
        var writer = queue(b().request(NAME));
        assertThat(b().evict(NAME, spared.token() + 1_000_000)).isFalse();
        assertThat(b().evict(NAME, 0)).isFalse();
        assertThat(b().evict("another", evicted.token())).isFalse();

        assertThat(b().evict(NAME, evicted.token())).isTrue();
        assertThat(done(evicted.lost()).reason()).isEqualTo(Reason.EVICTED);
        assertWaiting(writer);
        assertThat(spared.isHeld()).isTrue();

        assertThat(a().evict(NAME, spared.token())).isTrue();
        done(writer);
        assertThat(spared.isHeld()).isFalse();
        assertThat(b().evict(NAME, evicted.token())).isFalse();
        done(writer).close();
    }

    @Test
    void anAsyncCallFailsAtTheLossThoughItsBodyGoesOnAndKeepsItsOtherNames() {
        CompletableFuture<Object> started = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> call = a().request(NAME, "other").callAsync(lock -> {
            started.complete(lock);
            return work;
        });
        done(started);

        hold(b().request(NAME).steal()).close();

        assertThat(Waits.failure(call)).isInstanceOf(LockLostException.class);
        assertThat(isFree(b(), "other")).isFalse();
        work.complete("late");
        hold(b().request("other")).close();
    }

    @Test
    void anAsyncCallThatIsNotToBeInterruptedFailsOnlyAtItsEnd() {
        CompletableFuture<HeldLock> started = new CompletableFuture<>();
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> call = a().request(NAME)
                .interruptOnLoss(false)
                .callAsync(lock -> {
                    started.complete(lock);
                    return work;
                });
        HeldLock lock = done(started);

        hold(b().request(NAME).steal()).close();
        done(lock.lost());

        assertWaiting(call);
        work.complete("late");
        assertThat(Waits.failure(call)).isInstanceOf(LockLostException.class);
    }
}
