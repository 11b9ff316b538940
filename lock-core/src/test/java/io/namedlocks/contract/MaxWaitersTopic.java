package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockUnavailableException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A request with {@code maxWaiters} does not join a queue that is that long on its node. */
abstract class MaxWaitersTopic extends Topic {
    @Test
    void refusesAtOnceWhileThatManyWaitAndQueuesAgainOnceOneHasGone() {
        HeldLock holder = hold(b().request(NAME).owner("the holder"));
        LockRequest request = a().request(NAME).maxWaiters(2);
        var first = queue(a().request(NAME));
        var second = queue(request);
        assertThatThrownBy(() -> request.run(Topic::never))
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContainingAll(NAME, "maxWaiters(2)", "the holder", "2 waiting");
        assertThat(request.runIfAvailable(Topic::never)).isFalse();

        first.cancel(false);
        var third = queue(request);
        assertWaiting(second, third);
        holder.close();
        done(second).close();
        done(third).close();
    }

    @Test
    void doesNotCountRequestsThatAreAboutToHold() {
        var burst = Stream.generate(a().request(NAME).permits(3).maxWaiters(2)::acquireAsync)
                .limit(7)
                .toList();
        assertThat(burst.subList(5, 7)).map(Waits::failure).hasOnlyElementsOfType(LockUnavailableException.class);
        burst.subList(0, 5).forEach(request -> done(request).close());
    }

    @Test
    void keepsOnlyThatManyOfABurstThatFindsTheNameHeldElsewhere() {
        HeldLock holder = hold(b().request(NAME));
        var burst = Stream.generate(a().request(NAME).shared().maxWaiters(70)::acquireAsync)
                .limit(100)
                .toList();
        assertThat(burst.subList(70, 100)).map(Waits::failure).hasOnlyElementsOfType(LockUnavailableException.class);
        holder.close();
        burst.subList(0, 70).forEach(request -> done(request).close());
    }

    @Test
    void neverQueuesWithZeroAndGivesBackItsOtherNames() {
        LockRequest request = a().request("a first name", NAME).maxWaiters(0);
        try (HeldLock holder = hold(b().request(NAME))) {
            assertThatThrownBy(request::acquire)
                    .isInstanceOf(LockUnavailableException.class)
                    .hasMessageContaining(holder.name());
            assertThat(isFree(b(), "a first name")).isTrue();
        }
        assertThat(request.call(HeldLock::isHeld)).isTrue();
    }
}
