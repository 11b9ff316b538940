package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller does not wait for the release of a name that nobody else wants, and nobody is turned away because of that. */
class LazyReleaseTest extends TwoNodes {

    private void releaseWithSlowWrites(HeldLock holder) {
        a.link.network = Network.where("write", Fate.delayed(300, 1));
        var released = holder.closeAsync().toCompletableFuture();
        world.pass(0);
        assertThat(released).isDone();
    }

    private Optional<HeldLock> attempt(LockRequest request) {
        Optional<HeldLock> lock = world.await(request.acquireIfAvailableAsync());
        lock.ifPresent(HeldLock::closeAsync);
        return lock;
    }

    @Test
    void eachReleaseTravelsWithTheNextRequest() {
        for (int i = 0; i < 10; i++) {
            world.await(ask(a.locks.request("order:" + i))).closeAsync();
        }
        world.pass(5);
        assertThat(a.link.writes).extracting(List::size).containsExactly(1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1);
        assertThat(world.records()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anIfAvailableRequestGetsANameWhoseReleaseIsOnItsWay(boolean wakeUps) {
        a.link.deliversWakeUps = wakeUps;
        b.link.deliversWakeUps = wakeUps;
        releaseWithSlowWrites(hold(a));
        assertThat(attempt(b.locks.request(NAME))).isPresent();
    }

    @Test
    void soItDoesAfterAHandOffOnTheOtherNode() {
        var readers = List.of(
                world.await(ask(a.locks.request(NAME).shared())),
                world.await(ask(a.locks.request(NAME).shared())));
        readers.forEach(this::releaseWithSlowWrites);
        assertThat(attempt(b.locks.request(NAME))).isPresent();
    }

    @Test
    void aRequestThatMayNotWaitIsNotRefusedEither() {
        releaseWithSlowWrites(hold(a));
        assertThat(world.await(ask(b.locks.request(NAME).maxWaiters(0))).isHeld())
                .isTrue();
    }

    @Test
    void aRequestThatCanNotWaitForTheAnswerTimesOutAndIsNotSkipped() {
        releaseWithSlowWrites(hold(a));
        b.link.deliversWakeUps = false;
        assertThatThrownBy(() -> attempt(b.locks.request(NAME).timeout(Duration.ofMillis(200))))
                .hasCauseInstanceOf(LockTimeoutException.class);
    }

    @Test
    void withoutWakeUpsANewHoldIsSkippedWithin200Milliseconds() {
        a.link.deliversWakeUps = false;
        b.link.deliversWakeUps = false;
        long longest = 0;
        for (int sinceTick = 0; sinceTick < 50; sinceTick++) {
            world.pass((int) (50 - world.now() % 50) + sinceTick);
            HeldLock holder = world.await(ask(a.locks.request("order:" + sinceTick)));
            long start = world.now();
            assertThat(attempt(b.locks.request(holder.name()))).isEmpty();
            longest = Math.max(longest, world.now() - start);
            holder.closeAsync();
        }
        assertThat(longest).as("milliseconds on the simulated clock").isBetween(50L, 200L);
    }

    @Test
    void aHolderThatWasAskedIsSkippedWithoutAWriteAndConfirmsItsRelease() {
        HeldLock holder = hold(a);
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        b.link.writes.clear();
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        assertThat(b.link.writes).isEmpty();

        world.await(holder.closeAsync());
        assertThat(world.records()).isEmpty();
    }

    @Test
    void aNameThatWasSkippedIsTakenOnceItIsFree() {
        HeldLock holder = hold(a);
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        world.await(holder.closeAsync());
        assertThat(attempt(b.locks.request(NAME))).isPresent();
    }

    @Test
    void aNodeThatKeepsBeingSkippedReadsNewNamesFirstUntilOneIsFree() {
        for (int i = 0; i < 4; i++) {
            HeldLock holder = world.await(ask(a.locks.request("order:" + i).steal()));
            b.link.writes.clear();
            assertThat(attempt(b.locks.request(holder.name()))).isEmpty();
            assertThat(b.link.writes).as("skip %d", i).hasSize(i < 3 ? 1 : 0);
        }
        assertThat(attempt(b.locks.request("free"))).isPresent();
        world.pass(5);

        b.link.network = Network.where("read", Fate.DROPPED);
        var next = b.locks.request("also free").acquireIfAvailableAsync();
        world.pass(5);
        assertThat(next).isDone();
        next.join().orElseThrow().closeAsync();
    }

    @Test
    void aLostWriteIsSettledByAWriteAndNotByARead() {
        hold(a);
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        b.link.network = Network.where("read", new Fate(Fate.NEVER, Fate.NEVER, Fate.NEVER, 1));
        b.link.writes.clear();
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        assertThat(b.link.writes).isNotEmpty();
    }

    @Test
    void anIfAvailableHoldIsReleasedLazilyUntilAnotherNodeAsks() {
        releaseWithSlowWrites(
                world.await(a.locks.request(NAME).acquireIfAvailableAsync()).orElseThrow());
        assertThat(attempt(b.locks.request(NAME))).isPresent();
        a.link.network = Network.PROMPT;
        world.pass(1100);

        HeldLock other =
                world.await(a.locks.request("other").acquireIfAvailableAsync()).orElseThrow();
        b.link.writes.clear();
        assertThat(attempt(b.locks.request("other"))).isEmpty();
        assertThat(b.link.writes).hasSize(1);
        world.await(other.closeAsync());
        assertThat(world.records()).isEmpty();
    }

    @Test
    void askingPutsNothingInTheWayOfOthers() {
        world.await(ask(a.locks.request(NAME).shared()));
        a.link.network = Network.where("write", Fate.delayed(300, 1));
        var writer = b.locks.request(NAME).acquireIfAvailableAsync();
        world.pass(100);
        assertThat(world.entries(NAME)).hasSize(1);
        assertThat(world.await(writer)).isEmpty();
    }

    @Test
    void aFrozenHolderIsWaitedForOnlyOnce() {
        hold(a);
        a.clock.freeze();
        assertThat(attempt(b.locks.request(NAME))).isEmpty();
        var again = b.locks.request(NAME).acquireIfAvailableAsync();
        world.pass(5);
        assertThat(again).isCompletedWithValue(Optional.empty());
    }

    @Test
    void theReleaseOfANameThatAlternatesBetweenNodesLeavesAtOnce() {
        for (int turn = 0; turn < 6; turn++) {
            SimulatedNode node = turn % 2 == 0 ? a : b;
            HeldLock lock = hold(node);
            node.link.writes.clear();
            lock.closeAsync();
            assertThat(node.link.writes).as("turn %d", turn).hasSize(turn == 0 ? 0 : 1);
        }
    }

    @Test
    void aNameThatWasAskedAboutHasItsLaterReleasesConfirmed() {
        HeldLock first = hold(a);
        attempt(b.locks.request(NAME));
        world.pass(1100);
        world.await(first.closeAsync());

        world.await(hold(a).closeAsync());

        assertThat(world.records()).isEmpty();
    }

    @Test
    void shutdownSendsWhatIsLeft() {
        hold(a).closeAsync();
        a.shutDown();
        assertThat(world.records()).isEmpty();
    }
}
