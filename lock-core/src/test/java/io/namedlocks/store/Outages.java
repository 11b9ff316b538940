package io.namedlocks.store;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.LockUser;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;

/** What a registry promises on every store when the network to it fails. */
public final class Outages {
    private Outages() {}

    /** Connections die unnoticed, as when a load balancer forgets them, and the next calls succeed all the same. */
    public static void callsOutliveSilentConnections(NamedLockRegistry locks, TcpProxy network) {
        Runnable forgetConnections = () -> {
            locks.query(); // Waits for the writes that are under way, so that the connections are idle.
            network.blackHole();
            network.restore();
        };
        HeldLock kept = done(locks.request("kept").acquireAsync());

        forgetConnections.run();
        assertThat(locks.query().held()).hasSize(1);

        forgetConnections.run();
        assertThat(locks.request("free").runIfAvailable(lock -> {})).isTrue();

        forgetConnections.run();
        assertThat(locks.documents().lock("contract", LockUser.of("alice")).acquired())
                .isTrue();
        assertThat(kept.isHeld()).isTrue();
    }

    /** For a registry with a lease of 15 seconds. Connections that are opened during the outage never answer. */
    public static void aHolderOutlivesNineSecondsOfSilence(NamedLockRegistry locks, TcpProxy network)
            throws InterruptedException {
        HeldLock kept = done(locks.request("kept").acquireAsync());
        Thread.sleep(1500);

        network.blackHole();
        Thread.sleep(9000);
        network.restore();

        soon().during(Duration.ofSeconds(5)).failFast(() -> !kept.isHeld()).until(kept::isHeld);
    }
}
