package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.onThread;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Re-entry belongs to scopes. */
abstract class ReentryTopic extends Topic {

    @Test
    void joinsTheHoldOfTheRunningBodyAheadOfAnyWaiter() {
        LockRequest request = a().request(NAME);
        var waiter = request.call(outer -> {
            var queued = queue(b().request(NAME));
            assertThat(List.of(
                            request.call(HeldLock::token),
                            request.shared().call(HeldLock::token),
                            request.steal().call(HeldLock::token),
                            request.callIfAvailable(HeldLock::token).value(),
                            a().request("between").call(between -> request.call(HeldLock::token))))
                    .containsOnly(outer.token());
            assertThat(outer.isHeld()).isTrue();
            assertWaiting(queued);
            return List.of(queued);
        });
        done(waiter.get(0)).close();
    }

    @Test
    void refusesAnUpgradeAtOnceAndKeepsTheSharedHold() {
        LockRequest exclusive = a().request(NAME).waitForever();
        exclusive.shared().run(reader -> {
            assertThatThrownBy(() -> exclusive.run(Topic::never))
                    .isInstanceOf(DeadlockException.class)
                    .hasMessageContaining(NAME);
            assertThatThrownBy(() -> exclusive.steal().run(Topic::never)).isInstanceOf(DeadlockException.class);
            assertThatThrownBy(() -> exclusive.runIfAvailable(Topic::never)).isInstanceOf(DeadlockException.class);
            exclusive.shared().run(again -> assertThat(again.token()).isEqualTo(reader.token()));
            assertThat(isFree(b(), NAME)).isFalse();
        });
    }

    @Test
    void keepsTheNameUntilBothTheBodyAndAHandleTakenInItHaveEnded() {
        LockRequest request = a().request(NAME);
        try (HeldLock handle = request.call(outer -> request.acquire())) {
            assertThat(handle.isHeld()).isTrue();
            assertThat(isFree(b(), NAME)).isFalse();
        }
        request.run(outer -> {
            request.acquire().close();
            assertThat(isFree(b(), NAME)).isFalse();
        });
        assertThat(isFree(b(), NAME)).isTrue();
    }

    @Test
    void neverReentersAHandleAnAsyncRequestOrFromAnotherThread() {
        LockRequest request = a().request(NAME);
        try (HeldLock handle = request.acquire()) {
            assertThat(request.runIfAvailable(Topic::never)).isFalse();
            assertThat(handle.isHeld()).isTrue();
        }
        var async = request.call(outer -> {
            assertThat(done(onThread("other", request::acquireIfAvailable))).isEmpty();
            var waiter = queue(request);
            assertWaiting(waiter);
            return List.of(waiter);
        });
        done(async.get(0)).close();
        boolean reentered = done(request.callAsync(lock -> completedFuture(request.runIfAvailable(Topic::never))));
        assertThat(reentered).isFalse();
    }

    @Test
    void takesOnlyTheNamesThatTheBodyDoesNotHold() {
        a().request("held").run(outer -> {
            a().request("held", "fresh").run(inner -> {
                assertThat(inner.token("held")).isEqualTo(outer.token());
                assertThat(isFree(b(), "fresh")).isFalse();
            });
            assertThat(isFree(b(), "fresh")).isTrue();
            assertThat(isFree(b(), "held")).isFalse();
        });
    }

    @Test
    void sharesALossWithTheInnerBodyAndDoesNotReenterAfterIt() {
        LockRequest request = a().request(NAME).interruptOnLoss(false);
        assertThatThrownBy(() -> request.run(outer -> {
                    assertThatThrownBy(() -> request.run(inner -> {
                                hold(b().request(NAME).steal()).close();
                                assertThat(inner.isHeld()).isFalse();
                                done(inner.lost());
                            }))
                            .isInstanceOf(LockLostException.class);
                    assertThatThrownBy(() -> request.run(Topic::never)).isInstanceOf(LockLostException.class);
                }))
                .isInstanceOf(LockLostException.class);
    }
}
