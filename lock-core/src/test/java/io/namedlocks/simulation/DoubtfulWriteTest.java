package io.namedlocks.simulation;

import static io.namedlocks.contract.Waits.failure;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A write that got no answer may have happened, or may still happen. */
class DoubtfulWriteTest extends TwoNodes {

    private void nextWrite(Fate fate) {
        int before = a.link.writes.size();
        a.link.network = method -> method.equals("write") && a.link.writes.size() == before + 1 ? fate : Fate.PROMPT;
    }

    @Test
    void findsItsEntryAgainAfterALostReply() {
        nextWrite(Fate.delayed(1, Fate.NEVER));
        var first = queue(a);
        var second = queue(b);
        long stamp = world.entries(NAME).get(0).stamp();
        assertThat(world.await(first).token()).isEqualTo(stamp);
        assertThat(world.entries(NAME)).hasSize(2);
        assertThat(second).isNotDone();
    }

    @Test
    void leavesNoEntryWhenAWriteLandsAfterItsRequestTimedOut() {
        for (int arrives : new int[] {500, 1500}) {
            nextWrite(Fate.delayed(arrives, Fate.NEVER));
            var request = ask(a.locks.request(NAME).timeout(Duration.ofMillis(100)));
            world.pass(100);
            assertThat(request).isDone();
            assertThat(failure(request)).isInstanceOf(LockStoreException.class);
            world.pass(World.LEASE);
            assertThat(world.records()).isEmpty();
        }
    }

    @Test
    void isNotQueuedAgainByACopyOfAnOldWrite() {
        nextWrite(new Fate(1, 300, 1, Fate.NEVER));
        world.await(hold(a).closeAsync());
        world.pass(400);
        assertThat(world.records()).isEmpty();
    }

    @Test
    void repeatsAReleaseUntilItIsConfirmed() {
        HeldLock holder = hold(a);
        var waiter = queue(b);
        a.link.network = Network.where("write", Fate.DROPPED);
        world.await(holder.closeAsync());
        world.pass(3 * World.LEASE);
        assertThat(waiter).isNotDone();
        a.link.network = Network.PROMPT;
        assertThat(world.await(waiter).isHeld()).isTrue();
    }

    @Test
    void goesOnAfterTheStoresClientThrowsAnError() {
        a.link.network = method -> {
            a.link.network = Network.PROMPT;
            throw new StackOverflowError();
        };
        assertThat(hold(a).isHeld()).isTrue();
    }

    @Test
    void removesVeryManyEntriesInSeveralEdits() {
        List<HeldLock> readers =
                Stream.generate(() -> ask(a.locks.request(NAME).shared()))
                        .limit(Edit.MAX_CHANGES + 100)
                        .toList()
                        .stream()
                        .map(world::await)
                        .toList();
        readers.forEach(HeldLock::closeAsync);
        world.pass(100);
        assertThat(world.records()).isEmpty();
        assertThat(a.link.writes).allMatch(edits -> edits.get(0).removals().size() <= Edit.MAX_CHANGES);
    }

    @Test
    void neverSkipsOnAStoreThatDoesNotAnswer() {
        a.link.network = Network.DOWN;
        var attempt = a.locks.request(NAME).acquireIfAvailableAsync();
        world.pass(World.LEASE);
        assertThat(attempt).isDone();
        assertThat(failure(attempt)).isInstanceOf(LockStoreException.class);
    }

    @Test
    void goesOnWithOtherNamesWhileOneIsBusy() {
        a.link.network = new Network() {
            @Override
            public Fate fateOf(String method) {
                return Fate.PROMPT;
            }

            @Override
            public boolean isBusy(String key) {
                return key.equals(World.keyOf(NAME));
            }
        };
        var busy = ask(a);
        world.await(ask(a.locks.request("another")));
        assertThat(busy).isNotDone();
        a.link.network = Network.PROMPT;
        world.await(busy);
    }

    @Test
    void refusesARecordInAnUnknownFormatAndLeavesItAsItIs() {
        Entry newer = new Entry("newer", Entry.NO_NODE, 0, false, Entry.NEVER, "2Xfrom-a-later-version");
        world.store.join("later").join();
        world.store.write("later", 1, List.of(edit(List.of(), List.of(newer)))).join();
        List<Entry> before = world.entries(NAME);

        LockRequest request = a.locks.request(NAME);
        for (Supplier<CompletableFuture<?>> form : List.<Supplier<CompletableFuture<?>>>of(
                request::acquireAsync, request::acquireIfAvailableAsync, request.steal()::acquireAsync)) {
            var refused = form.get();
            world.pass(100);
            assertThat(refused).isDone();
            assertThat(failure(refused)).isInstanceOf(LockStoreException.class).hasMessageContaining("format");
            assertThat(world.entries(NAME)).isEqualTo(before);
        }

        world.store
                .write("later", 2, List.of(edit(List.of(newer.id()), List.of())))
                .join();
        assertThat(hold(a).isHeld()).isTrue();
    }

    private static Edit edit(List<String> removals, List<Entry> puts) {
        return new Edit(World.keyOf(NAME), Edit.ANY_VERSION, removals, puts, List.of());
    }
}
