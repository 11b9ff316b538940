package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockStoreException;
import io.namedlocks.contract.Leftovers;
import io.namedlocks.documents.LockUser;
import io.namedlocks.internal.RegistryBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@link Error} may strike anywhere. Here it strikes at each place in turn where the queues or the lease use the clock. */
class ErrorsTest {

    private final Logger log = Logger.getLogger("io.namedlocks");

    @BeforeEach
    void hideWarnings() {
        log.setLevel(Level.OFF);
    }

    @AfterEach
    void showWarningsAgain() {
        log.setLevel(null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 12})
    void aNodeKeepsItsLocksAndEndsEveryWait(int errorsInARow) {
        int first = 0;
        for (boolean struck = true; struck; first++) {
            try {
                struck = new Run(first, errorsInARow).play();
            } catch (AssertionError e) {
                throw new AssertionError("With an error at use " + first + ": " + e.getMessage(), e);
            }
        }
        assertThat(first).as("places tried").isGreaterThan(50);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aRequestThatWasCutShortDoesNotFreeTheNameOfALaterHolder(int atUse) {
        World world = new World();
        SimulatedNode a = world.start("a");
        SimulatedNode b = world.start("b");
        HeldLock first = world.await(a.locks.request("x").acquireAsync());
        var second = a.locks.request("x").acquireAsync();
        first.closeAsync();
        HeldLock holder = world.await(second);
        AtomicInteger uses = new AtomicInteger();
        a.clock.failsQueues = () -> uses.incrementAndGet() == atUse;
        assertThatThrownBy(() -> a.locks.request("x").acquireAsync()).isInstanceOf(NodeClock.InjectedError.class);
        a.clock.failsQueues = null;
        holder.closeAsync();
        world.pass(10);
        HeldLock later = world.await(a.locks.request("x").acquireAsync());

        var rival = b.locks.request("x").acquireAsync();
        world.pass(200);

        assertThat(rival).isNotDone();
        assertThat(later.isHeld()).isTrue();
    }

    @Test
    @Timeout(20)
    void aQueryEndsAlthoughItsTimerNeverRuns() {
        SimulatedNode node = new World().start("a");
        node.link.network = Network.DOWN;
        assertThatThrownBy(node.locks::query)
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
    }

    @Test
    @Timeout(20)
    void aCheckOutAndARoundEndAlthoughTheirTimersNeverRun() {
        World world = new World();
        SimulatedNode node =
                new SimulatedNode(world, "a", 1, Network.PROMPT, new RegistryBuilder().timeout(Duration.ofMillis(100)));
        world.pass(10);

        assertThatThrownBy(() -> node.locks.documents().lock("contract", LockUser.of("alice")))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
        assertThatThrownBy(
                        () -> node.locks.round("r").every(Duration.ofHours(1)).runIfDue(lock -> {}))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
    }

    private static final class Run {
        final World world = new World();
        final SimulatedNode a = world.start("a");
        final SimulatedNode b = world.start("b");
        final List<CompletableFuture<?>> waits = new ArrayList<>();
        final List<HeldLock> granted = new ArrayList<>();
        final List<HeldLock> overlaps = new ArrayList<>();
        final int first;
        final int errors;
        int uses;

        Run(int first, int errors) {
            this.first = first;
            this.errors = errors;
        }

        /** Returns whether there were that many uses. */
        boolean play() {
            a.link.deliversWakeUps = false;
            HeldLock bystander = world.await(a.locks.request("other").acquireAsync());
            a.clock.failsQueues = this::strikes;
            a.clock.failsLease = true;
            contend();
            world.pass(150);
            a.clock.failsQueues = null;
            world.pass(3 * World.LEASE);
            assertThat(waits).allMatch(CompletableFuture::isDone);

            contend();
            world.pass(200);
            assertThat(waits).as("later requests, at the usual speed").allMatch(CompletableFuture::isDone);
            assertThat(overlaps).isEmpty();
            assertThat(bystander.isHeld()).isTrue();
            world.await(bystander.closeAsync());
            assertThat(world.records()).isEmpty();
            assertThat(Leftovers.in(a.locks, Set.of("x"))).isEmpty();
            return uses > first;
        }

        boolean strikes() {
            return ++uses > first && uses <= first + errors;
        }

        void contend() {
            for (SimulatedNode node : List.of(a, a, b, a, a, b, a)) {
                node.clock.run(() -> waits.add(
                        node.locks.request("x").waitForever().acquireAsync().thenAccept(lock -> use(node, lock))));
                world.pass(4);
            }
        }

        void use(SimulatedNode node, HeldLock lock) {
            granted.stream().filter(HeldLock::isHeld).forEach(overlaps::add);
            granted.add(lock);
            world.after(
                    12, () -> node.clock.run(() -> waits.add(lock.closeAsync().toCompletableFuture())));
        }
    }
}
