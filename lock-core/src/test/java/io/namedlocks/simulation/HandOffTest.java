package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Group commit, local hand-off and linger, and the order that they must not break. */
class HandOffTest extends TwoNodes {

    @Test
    void sendsAnotherNameToADistantStoreWithoutWaitingForTheLastAnswer() {
        a.link.pipelines = true;
        a.link.network = Network.where("write", Fate.delayed(5, 5));
        hold(a);
        var first = ask(a.locks.request("first"));
        world.pass(1);
        var second = ask(a.locks.request("second"));
        world.pass(11);
        assertThat(first).isCompleted();
        assertThat(second).isCompleted();
    }

    @Test
    void takesAndReleasesAFreeNameWithOneWriteEach() {
        world.await(hold(a).closeAsync());
        world.pass(World.LEASE);
        assertThat(a.link.writes).hasSize(2);
    }

    @Test
    void sendsAllTheNewsThatGatheredDuringAWriteInTheNextOne() {
        var requests = IntStream.range(0, 50)
                .mapToObj(i -> ask(a.locks.request("row:" + i)))
                .toList();
        requests.forEach(world::await);
        assertThat(a.link.writes).extracting(List::size).containsExactly(1, 49);
    }

    @Test
    void letsRequestsBehindItsOwnHolderTravelTogetherWithinTenMilliseconds() {
        hold(a);
        for (int i = 0; i < 5; i++) {
            var unused = ask(a);
            world.pass(1);
        }
        assertThat(a.link.writes).hasSize(1);
        world.pass(5);
        assertThat(a.link.writes).hasSize(2);
        world.pass(1);
        assertThat(world.entries(NAME)).hasSize(6);
    }

    @Test
    void passesANameToItsOwnNextWaiterWithoutTheStore() {
        HeldLock holder = hold(a);
        var next = queue(a);
        a.link.network = Network.DOWN;
        var released = holder.closeAsync().toCompletableFuture();
        world.pass(0);
        assertThat(released).isDone();
        assertThat(next).isDone();
        assertThat(next.join().token()).isGreaterThan(holder.token());
    }

    @Test
    void neverHandsOffToARequestWhosePlaceTheStoreHasNotAcknowledged() {
        HeldLock holder = hold(a);
        var remote = queue(b);
        var local = ask(a);
        holder.closeAsync();
        world.await(remote);
        world.pass(100);
        assertThat(local).isNotDone();
    }

    @Test
    void neverLetsAReaderJoinItsNodesReaderPastAnUnseenWriter() {
        world.await(ask(a.locks.request(NAME).shared()));
        var writer = queue(b);
        var reader = ask(a.locks.request(NAME).shared());
        assertThat(world.await(a.locks.request(NAME).shared().acquireIfAvailableAsync()))
                .isEmpty();
        world.pass(100);
        assertThat(List.of(writer, reader)).noneMatch(CompletableFuture::isDone);
    }

    @Test
    void waitsForTheWriteOfAReleaseWhoseSuccessorHasAnotherMode() {
        HeldLock writer = hold(a);
        var reader = ask(a.locks.request(NAME).shared());
        world.pass(15);
        a.link.network = Network.where("write", Fate.delayed(200, 1));
        world.await(writer.closeAsync());
        assertThat(reader).isDone();
        world.await(b.locks.request(NAME).shared().acquireIfAvailableAsync())
                .orElseThrow()
                .closeAsync();
    }

    @Test
    void keepsABoundedNumberOfWaitersInTheStore() {
        HeldLock holder = hold(a);
        var waiters = Stream.generate(() -> ask(a)).limit(500).toList();
        world.pass(100);
        holder.closeAsync();
        for (var waiter : waiters) {
            assertThat(world.entries(NAME)).hasSizeLessThanOrEqualTo(2 * 64 + 1);
            world.await(waiter).closeAsync();
        }
    }

    @Test
    void takesAndReleasesTheMostNamesThatARequestMayHaveOnAStoreThatAnswersAtOnce() {
        a.link.makeInstant();
        List<String> names =
                IntStream.range(0, 10_000).mapToObj(i -> "row:" + i).toList();
        HeldLock all = world.await(ask(a.locks.request(names)));
        assertThat(names).allMatch(name -> world.entries(name).size() == 1);
        world.await(all.closeAsync());
        world.pass(1);
        assertThat(world.records()).isEmpty();
    }

    @Test
    void grantsAWaiterWhoseWakeUpWasLostWithinASecondOrSo() {
        HeldLock holder = hold(a);
        var waiter = queue(b);
        b.link.network = Network.where(SimulatedLink.WAKE, Fate.DROPPED);
        holder.closeAsync();
        world.pass(1100);
        assertThat(waiter).isCompleted();
    }
}
