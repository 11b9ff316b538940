package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Several names are taken in one order, all or none. */
abstract class SeveralNamesTopic extends Topic {

    @Test
    void dropsDuplicatesAndUsesOneOrderWhateverWasAsked() {
        List<String> order = b().request(List.of("one", "two", "three")).call(HeldLock::names);
        try (HeldLock lock = a().request("two", "three", "two", "one").acquire()) {
            assertThat(lock.names()).isEqualTo(order).containsExactlyInAnyOrder("one", "two", "three");
            assertThat(lock.token()).isEqualTo(lock.token(order.get(0)));
            assertThat(b().query().held()).hasSize(3).allMatch(info -> info.token() == lock.token(info.name()));
            assertThatIllegalArgumentException().isThrownBy(() -> lock.token("four"));
        }
    }

    @Test
    void keepsNoneAfterASkipATimeOutOrACancellation() {
        LockRequest both = a().request("first", "second");
        try (HeldLock second = hold(b().request("second"))) {
            assertThat(both.runIfAvailable(Topic::never)).isFalse();
            assertThat(isFree(b(), "first")).isTrue();

            assertThatThrownBy(() -> both.timeout(Duration.ofSeconds(1)).run(Topic::never))
                    .isInstanceOf(LockTimeoutException.class)
                    .hasMessageContaining(second.name());
            assertThat(isFree(b(), "first")).isTrue();

            var waiter = both.acquireAsync();
            awaitWaiters("second", 1);
            waiter.cancel(false);
            hold(b().request("first")).close();
        }
    }

    @Test
    void failsAWaitingRequestThatLosesANameItHadTaken() {
        try (HeldLock second = hold(b().request("second"))) {
            var waiter = a().request("first", second.name()).callAsync(Topic::never);
            awaitWaiters("second", 1);
            hold(b().request("first").steal()).close();
            assertThat(failure(waiter)).isInstanceOf(LockLostException.class);
        }
    }

    @Test
    void losesTheWholeHoldWithOneNameAndKeepsTheOthersUntilItEnds() {
        try (HeldLock both = hold(a().request("first", "second"))) {
            hold(b().request("second").steal()).close();
            assertThat(both.isHeld()).isFalse();
            assertThat(done(both.lost())).hasMessageContaining("second");
            assertThat(isFree(b(), "first")).isFalse();
        }
    }

    @Test
    void feedsFivePhilosophersWhoAskForBothForksAtOnce() {
        int[] uses = new int[5];
        var meals = IntStream.range(0, 5)
                .mapToObj(seat -> onThread(Philosophers.name(seat), () -> {
                    int right = (seat + 1) % 5;
                    for (int meal = 0; meal < 10; meal++) {
                        node(seat)
                                .request(Philosophers.fork(seat), Philosophers.fork(right))
                                .run(forks -> {
                                    int[] before = {uses[seat], uses[right]};
                                    LockSupport.parkNanos(1);
                                    uses[seat] = before[0] + 1;
                                    uses[right] = before[1] + 1;
                                });
                    }
                    return null;
                }))
                .toList();
        meals.forEach(Waits::done);
        assertThat(uses).containsOnly(20);
    }
}
