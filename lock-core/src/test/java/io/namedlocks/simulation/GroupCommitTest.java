package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A distant store that takes one write at a time. */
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

    @Test
    void thoseThatDoNotComeBackAreNotWaitedForLong() {
        var unused = ask(a.locks.request("second"));
        world.pass(1);

        assertThat(a.link.writes).hasSize(1);
    }
}
