package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeaseTest extends TwoNodes {
    @Test
    void freesThePermitsOfADeadNodeAndNoOthers() {
        HeldLock dead = world.await(ask(a.locks.request(NAME).permits(2)));
        HeldLock alive = world.await(ask(b.locks.request(NAME).permits(2)));
        var first = ask(b.locks.request(NAME).permits(2));
        var second = ask(b.locks.request(NAME).permits(2));
        a.clock.freeze();
        world.await(first);
        assertThat(dead.isHeld()).isFalse();
        assertThat(alive.isHeld()).isTrue();
        assertThat(second).isNotDone();
    }

    @Test
    void countsALeaseFromWhenItsRenewalWasSent() {
        HeldLock holder = hold(a);
        var waiter = queue(b);
        a.link.network = method -> {
            a.link.network = Network.DOWN;
            return Fate.delayed(0, 900);
        };
        world.pass(1000);
        world.await(holder.lost());
        long lostAt = world.now();
        assertThat(waiter).isNotDone();
        world.await(waiter);
        assertThat(world.now() - lostAt).as("the margin").isGreaterThanOrEqualTo(World.LEASE / 20);
    }

    @Test
    void seesALossOnItsOwnClockWhileAllItsThreadsAreFrozen() {
        HeldLock holder = hold(a);
        var waiter = queue(b);
        a.clock.freeze();
        world.pass(World.LEASE * 19 / 20);
        assertThat(holder.isHeld()).isFalse();
        assertThat(world.await(waiter).token()).isGreaterThan(holder.token());
    }

    @Test
    void isNotRevivedByARenewalThatIsAnsweredTooLate() {
        HeldLock holder = hold(a);
        a.link.network = Network.DOWN;
        world.pass(World.LEASE * 6 / 10);
        a.link.network = Network.where("renew", Fate.delayed(1, 700));
        world.pass(World.LEASE * 35 / 100);
        assertThat(holder.isHeld()).isFalse();

        a.link.network = Network.PROMPT;
        world.pass(World.LEASE);
        assertThat(holder.isHeld()).isFalse();
        assertThat(world.await(holder.lost()).reason()).isEqualTo(Reason.LEASE_EXPIRED);
    }

    @Test
    void comesBackUnderANewIdWithItsWaitersInOrderAfterARenewalInFlightLosesToTheSweep() {
        HeldLock holder = hold(a);
        var first = queue(a);
        var second = queue(a);
        var other = queue(b);
        String oldId = world.entries(NAME).get(0).node();
        a.link.network = method -> method.equals("renew") ? Fate.delayed(2 * World.LEASE, 1) : Fate.DROPPED;
        world.await(other);
        assertThat(holder.isHeld()).isFalse();

        a.link.network = Network.PROMPT;
        world.pass(2 * World.LEASE);
        assertThat(world.entries(NAME)).hasSize(3).extracting(Entry::node).doesNotContain(oldId);
        assertThat(first).isNotDone();
        other.join().closeAsync();
        assertThat(world.await(first).token()).isGreaterThan(other.join().token());
        assertThat(second).isNotDone();
    }

    @Test
    void keepsRenewingWhileItsWritesHang() {
        HeldLock holder = hold(a);
        a.link.network = Network.where("write", Fate.DROPPED);
        var stuck = ask(a.locks.request("another"));
        world.pass(5 * World.LEASE);
        assertThat(stuck).isNotDone();
        assertThat(holder.isHeld()).isTrue();
    }

    @Test
    void reconnectsAfterAMissedRenewalInTimeToKeepItsLocks() {
        HeldLock holder = hold(a);
        a.link.network = method -> a.link.reconnects == 0 ? Fate.DROPPED : Fate.PROMPT;
        world.pass(2 * World.LEASE);
        assertThat(a.link.reconnects).isOne();
        assertThat(holder.isHeld()).isTrue();
    }

    @Test
    void givesBackALostLeaseThatALateRenewalHasExtended() {
        HeldLock holder = hold(a);
        long thawsAt = world.now() + World.LEASE * 3 / 4;
        a.link.network = method ->
                Fate.delayed((int) Math.max(1, thawsAt - world.now()), world.now() < thawsAt ? World.LEASE : 1);
        var waiter = queue(b);
        a.link.network = withDownUntil(a.link.network, thawsAt, thawsAt + World.LEASE / 5);
        world.await(holder.lost());
        long lostAt = world.now();

        world.await(waiter);

        assertThat(world.now() - lostAt).isBetween(World.LEASE / 10L - 60, World.LEASE / 2L);
    }

    private Network withDownUntil(Network otherwise, long from, long until) {
        return method -> world.now() >= from && world.now() < until ? Fate.DROPPED : otherwise.fateOf(method);
    }

    @Test
    void sweepsWhatADeadNodeLeftSoThatIfAvailableGetsPast() {
        world.await(ask(a.locks.request(NAME, "never asked for again")));
        a.clock.freeze();
        world.pass(World.LEASE * 3 / 2);
        assertThat(world.records()).isEmpty();
        world.await(b.locks.request(NAME).acquireIfAvailableAsync())
                .orElseThrow()
                .closeAsync();
    }

    @Test
    void sweepsBeforeItsFirstRequestWhenTheWholeClusterHadDied() {
        hold(a);
        a.clock.freeze();
        b.clock.freeze();
        world.pass(2 * World.LEASE);
        SimulatedNode restarted = new SimulatedNode(world, "restarted", 1, Network.PROMPT);
        world.await(restarted.locks.request(NAME).acquireIfAvailableAsync())
                .orElseThrow()
                .closeAsync();
    }

    @Test
    void keepsRenewingForARunningBodyDuringShutdown() {
        HeldLock holder = hold(a);
        var waiter = queue(b);
        a.locks.engine().stopTaking();
        world.pass(5 * World.LEASE);
        assertThat(holder.isHeld()).isTrue();
        assertThat(waiter).isNotDone();
    }

    @Test
    void aReadThatIsMadeAgainStillEndsWithinTheTimeOut() {
        SimulatedNode node = new SimulatedNode(
                world, "c", 1, Network.PROMPT, new RegistryBuilder().timeout(Duration.ofMillis(1500)));
        world.pass(10);
        node.link.network = Network.where("read", Fate.DROPPED);

        var read = node.locks.records().read(List.of("d:1"));

        world.pass(1400);
        assertThat(read).isNotDone();
        world.pass(200);
        assertThat(read).isCompletedExceptionally();
    }
}
