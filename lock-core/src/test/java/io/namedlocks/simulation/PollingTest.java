package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A store that sends no wake-ups. */
class PollingTest extends TwoNodes {
    @Test
    void theNextInLineReadsSeveralTimesAMillisecondAtFirst() {
        var unused = hold(a);

        assertThat(readsOfAWaiter(2)).hasSizeBetween(12, 20);
    }

    @Test
    void aWaiterFurtherBackLeavesAMillisecondForEachTurnBeforeItsOwn() {
        var unused = hold(a);
        for (SimulatedNode ahead : List.of(b, a, b)) {
            var unusedWaiter = queue(ahead);
        }

        assertThat(readsOfAWaiter(10)).first().isEqualTo(3L);
    }

    @Test
    void aNameThatStandsStillIsReadTwentyTimesASecond() {
        var unused = hold(a);

        assertThat(readsOfAWaiter(4000)).filteredOn(millis -> millis >= 3000).hasSize(20);
    }

    /** When a new node reads the name, in whole milliseconds since its request. Its store answers at once. */
    private List<Long> readsOfAWaiter(int millis) {
        SimulatedNode node = world.start("waiter");
        node.link.deliversWakeUps = false;
        long start = world.now();
        List<Long> reads = new ArrayList<>();
        node.link.network = method -> {
            if (method.equals("read")) {
                reads.add(world.now() - start);
            }
            return Fate.INSTANT;
        };
        var unused = ask(node);
        world.pass(millis);
        node.shutDown();
        return reads;
    }
}
