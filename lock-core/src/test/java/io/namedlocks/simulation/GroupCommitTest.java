package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A store that takes one write at a time. */
class GroupCommitTest extends TwoNodes {
    @BeforeEach
    void grantThreeNamesInOneWrite() {
        a.link.network = Network.where("write", Fate.delayed(5, 5));
        world.await(IntStream.range(0, 4)
                .mapToObj(i -> ask(a.locks.request("first:" + i)))
                .toList()
                .get(3));
        a.link.writes.clear();
    }

    @Test
    void callersThatComeStraightBackShareTheNextWrite() {
        IntStream.range(0, 3).forEach(i -> ask(a.locks.request("second:" + i)).isDone());

        assertThat(a.link.writes).extracting(List::size).containsExactly(3);
    }

    /** On this node's clock, a round trip takes 0.2 ms. */
    @Test
    void soTheyDoWhereTheStoreIsNear() {
        SimulatedNode near = new SimulatedNode(world, "near", 0.1, Network.PROMPT);
        world.await(ask(near.locks.request("joined")));
        world.await(IntStream.range(0, 4)
                .mapToObj(i -> ask(near.locks.request("second:" + i)))
                .toList()
                .get(3));
        near.link.writes.clear();

        IntStream.range(0, 3).forEach(i -> ask(near.locks.request("third:" + i)).isDone());

        assertThat(near.link.writes).extracting(List::size).containsExactly(3);
        near.shutDown();
    }

    @Test
    void thoseThatDoNotComeBackAreNotWaitedForLong() {
        var unused = ask(a.locks.request("second"));
        world.pass(1);

        assertThat(a.link.writes).hasSize(1);
    }
}
