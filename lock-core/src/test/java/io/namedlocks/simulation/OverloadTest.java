package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A stuck name on which 200 requests a second time out, and a node 10 ms away that is to free it. */
class OverloadTest extends TwoNodes {
    private final SimulatedNode distant = world.start("distant");
    private final HeldLock stuck = hold(a);

    @BeforeEach
    void flood() {
        distant.link.network = method -> Fate.delayed(5, 5);
        for (int i = 0; i < 400; i++) {
            SimulatedNode node = i % 2 == 0 ? a : b;
            world.after(5 * i, () -> {
                var unused = ask(node.locks.request(NAME).timeout(Duration.ofMillis(33)));
            });
        }
        world.pass(100);
    }

    @AfterEach
    void letTheFloodEnd() {
        world.pass(World.LEASE);
    }

    @Test
    void aStealTakesAFewRoundTrips() {
        var thief = ask(distant.locks.request(NAME).steal());
        world.pass(100);
        assertThat(thief).isCompleted();
        assertThat(stuck.isHeld()).isFalse();
    }

    @Test
    void twoStealsEachHaveOneTurn() {
        var first = ask(distant.locks.request(NAME).steal());
        var second = ask(distant.locks.request(NAME).steal());
        world.pass(200);
        assertThat(first).isDone();
        assertThat(second.join().isHeld()).isTrue();
    }

    @Test
    void anEvictionTakesOneWrite() {
        world.evict(NAME, stuck.token(), () -> world.pass(10));
        world.pass(20);
        assertThat(stuck.isHeld()).isFalse();
    }
}
