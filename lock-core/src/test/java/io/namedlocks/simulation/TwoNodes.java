package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.contract.Leftovers;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** The base of the directed tests: two nodes that have joined, and a check that they leave nothing behind. */
abstract class TwoNodes {
    static final String NAME = "x";

    final World world = new World();
    final SimulatedNode a = world.start("a");
    final SimulatedNode b = world.start("b");

    private final List<CompletableFuture<HeldLock>> requests = new ArrayList<>();

    /** Makes a request, which is ended after the test. */
    CompletableFuture<HeldLock> ask(LockRequest request) {
        CompletableFuture<HeldLock> asked = request.acquireAsync();
        requests.add(asked);
        return asked;
    }

    CompletableFuture<HeldLock> ask(SimulatedNode node) {
        return ask(node.locks.request(NAME));
    }

    /** Makes a request, and lets it reach the store. */
    CompletableFuture<HeldLock> queue(SimulatedNode node) {
        CompletableFuture<HeldLock> waiter = ask(node);
        world.pass(15);
        return waiter;
    }

    HeldLock hold(SimulatedNode node) {
        return world.await(ask(node));
    }

    @AfterEach
    void leavesNothingBehind() {
        for (SimulatedNode node : List.of(a, b)) {
            node.link.network = Network.PROMPT;
            node.clock.thaw(new Random(1));
        }
        requests.forEach(request -> request.cancel(false));
        requests.forEach(request -> request.thenAccept(HeldLock::closeAsync).isDone());
        world.pass(3 * World.LEASE);
        assertThat(world.records()).isEmpty();
        assertThat(Leftovers.in(a.locks, Set.of(NAME))).isEmpty();
        assertThat(Leftovers.in(b.locks, Set.of(NAME))).isEmpty();
    }
}
