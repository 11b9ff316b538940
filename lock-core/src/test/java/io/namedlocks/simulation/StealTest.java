package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException.Reason;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A thief waits until the holders' node has evicted them, or has lost its lease. */
class StealTest extends TwoNodes {

    private CompletableFuture<HeldLock> steal() {
        return ask(b.locks.request(NAME).steal());
    }

    @Test
    void reachesALoneHolderThroughItsRenewalWhenTheWakeUpIsLost() {
        HeldLock holder = hold(a);
        a.link.network = Network.where(SimulatedLink.WAKE, Fate.DROPPED);
        long start = world.now();
        world.await(steal());
        assertThat(holder.isHeld()).isFalse();
        assertThat(world.await(holder.lost()).reason()).isEqualTo(Reason.STOLEN);
        assertThat(world.now() - start).isLessThan(World.LEASE / 2);
    }

    @Test
    void evictsASuccessorThatWasHandedTheNameMeanwhileAndStampsTheWaitersAnew() {
        HeldLock holder = hold(a);
        var successor = queue(a);
        var waiter = queue(a);
        a.link.network = Network.DOWN;
        var thief = steal();
        world.pass(20);
        holder.closeAsync();
        assertThat(world.await(successor).isHeld()).isTrue();
        assertThat(thief).isNotDone();

        a.link.network = Network.PROMPT;
        assertThat(world.await(thief).token()).isGreaterThan(successor.join().token());
        assertThat(successor.join().isHeld()).isFalse();
        thief.join().closeAsync();
        assertThat(world.await(waiter).token()).isGreaterThan(thief.join().token());
    }

    @Test
    void evictsAReaderThatItsNodeLetInByWithdrawingAWriter() {
        world.await(ask(b.locks.request(NAME).shared()));
        var writer = queue(a);
        var reader = ask(a.locks.request(NAME).shared());
        world.pass(15);
        a.link.network = Network.DOWN;
        writer.cancel(false);
        assertThat(world.await(reader).isHeld()).isTrue();

        world.await(steal());
        assertThat(reader.join().isHeld()).isFalse();
    }

    @Test
    void waitsForTheLeaseOfAHolderThatDoesNotAnswer() {
        HeldLock holder = hold(a);
        a.clock.freeze();
        var thief = steal();
        world.pass(World.LEASE / 2);
        assertThat(holder.isHeld()).isTrue();
        assertThat(thief).isNotDone();
        world.await(thief);
        assertThat(holder.isHeld()).isFalse();
    }
}
