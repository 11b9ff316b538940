package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which requests share a write. */
class GroupCommitTest extends TwoNodes {
    /** The second of these clocks makes the store a near one: a round trip takes 0.2 ms. */
    @ParameterizedTest
    @ValueSource(doubles = {1, 0.02})
    void callersThatComeStraightBackShareTheNextWrite(double clockRate) {
        SimulatedNode node = afterThreeGrantsInOneWrite(clockRate);

        askForThree(node, "second:");

        assertThat(node.link.writes).extracting(List::size).containsExactly(3);
        node.shutDown();
    }

    @Test
    void thoseThatDoNotComeBackAreNotWaitedForLong() {
        SimulatedNode node = afterThreeGrantsInOneWrite(1);

        var unused = ask(node.locks.request("second"));
        world.pass(1);

        assertThat(node.link.writes).hasSize(1);
        node.shutDown();
    }

    @Test
    void aBurstForADistantStoreThatPipelinesTakesTwoWritesAndLittleOverOneRoundTrip() {
        a.link.pipelines = true;
        a.link.network = Network.where("write", Fate.delayed(5, 5));
        hold(a);
        a.link.writes.clear();

        var burst = IntStream.range(0, 50)
                .mapToObj(i -> ask(a.locks.request("row:" + i)))
                .toList();
        world.pass(12);

        assertThat(burst).allMatch(CompletableFuture::isDone);
        assertThat(a.link.writes).extracting(List::size).containsExactly(1, 49);
    }

    private SimulatedNode afterThreeGrantsInOneWrite(double clockRate) {
        SimulatedNode node = new SimulatedNode(world, "c", clockRate, Network.where("write", Fate.delayed(5, 5)));
        world.await(ask(node.locks.request("joined")));
        var unused = ask(node.locks.request("in flight"));
        askForThree(node, "first:").forEach(world::await);
        node.link.writes.clear();
        return node;
    }

    private List<CompletableFuture<HeldLock>> askForThree(SimulatedNode node, String prefix) {
        return IntStream.range(0, 3)
                .mapToObj(i -> ask(node.locks.request(prefix + i)))
                .toList();
    }
}
