package io.namedlocks.store.redis;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.Outages;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisCluster;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Whole registries on a Redis whose replicas come and go, and whose address moves. */
@Execution(ExecutionMode.CONCURRENT)
class RedisMaintenanceTest extends RedisFixture {
    private static final Duration LEASE = Duration.ofSeconds(3);

    private NamedLockRegistry registry(String uri) {
        return registry(TestRedis.store(uri), LEASE);
    }

    private RedisServer primary(String... options) {
        RedisServer primary = own(RedisServer.started(options));
        TestRedis.skipFirstPause(TestRedis.store(primary.uri()), namespace);
        return primary;
    }

    private static HeldLock hold(NamedLockRegistry locks) {
        return done(locks.request("k").acquireAsync());
    }

    private static void assertKept(HeldLock lock) {
        soon().during(LEASE).failFast(() -> !lock.isHeld()).until(lock::isHeld);
    }

    private static void assertTakesOver(NamedLockRegistry rival, HeldLock old) {
        HeldLock successor = hold(rival);
        assertThat(old.isHeld()).as("the old holder still holds").isFalse();
        assertThat(successor.token()).isGreaterThan(old.token());
    }

    /** Waits for renewals that have begun since the servers last changed. */
    private void awaitRenewals(RedisServer primary) {
        for (int i = 0; i < 3; i++) {
            String before = primary.cli("ZRANGE", state.replace("state", "leases"), "0", "-1", "WITHSCORES");
            soon().until(() ->
                    !before.equals(primary.cli("ZRANGE", state.replace("state", "leases"), "0", "-1", "WITHSCORES")));
        }
    }

    @Test
    void replicasAreReplacedTwiceAndTheOldOnesFallSilent() {
        RedisServer primary = primary();
        RedisServer replica = own(primary.startReplica(primary.port()));
        HeldLock lock = hold(registry(primary.uri()));

        for (int i = 0; i < 2; i++) {
            RedisServer next = own(primary.startReplica(primary.port()));
            awaitRenewals(primary);
            replica.freeze();
            primary.cli("CLIENT", "KILL", "TYPE", "replica");
            replica = next;
            assertKept(lock);
        }
    }

    @Test
    void theOnlyReplicaIsDownForPatchingOrIsDetached() {
        RedisServer primary = primary();
        RedisServer replica = own(primary.startReplica(primary.port()));
        HeldLock lock = hold(registry(primary.uri()));
        awaitRenewals(primary);

        replica.kill();
        assertKept(lock);
        assertThat(registry(primary.uri()).request("other").runIfAvailable(other -> {}))
                .isTrue();

        replica.start();
        primary.awaitReplica(replica);
        replica.promote();
        assertKept(lock);
    }

    @Test
    void aPromotedReplicaThatDiesLeavesTheOldPrimaryToWaitForItsHolders() {
        RedisServer primary = primary();
        RedisServer replica = own(primary.startReplica(primary.port()));
        NamedLockRegistry behind = registry(primary.uri());
        awaitRenewals(primary);
        replica.promote();
        HeldLock onReplica = hold(registry(replica.uri()));
        awaitRenewals(replica);

        replica.kill();

        soon().ignoreExceptions().until(() -> hold(behind).isHeld());
        assertThat(onReplica.isHeld()).isFalse();
    }

    @Test
    void joinsThatFailLeakNoLeaseAndOpenFewConnections() throws InterruptedException {
        RedisServer primary = primary();
        RedisServer replica = own(primary.startReplica(primary.port()));
        joined(TestRedis.store(primary.uri()), LONG_LEASE);
        replica.freeze();
        primary.cli("CLIENT", "KILL", "TYPE", "replica");
        TcpProxy network = own(TcpProxy.to(primary.port()));

        NamedLockRegistry locks =
                registry(TestRedis.store("redis://127.0.0.1:" + network.port()), Duration.ofSeconds(6));
        long opened = network.connectionsOpened();
        Thread.sleep(3000);

        assertThat(network.connectionsOpened() - opened).isLessThanOrEqualTo(6);
        assertThat(Integer.parseInt(primary.cli("ZCARD", state.replace("state", "leases"))))
                .isLessThanOrEqualTo(3);
        assertThatThrownBy(() -> locks.request("k").runIfAvailable(lock -> {}))
                .hasMessageContaining("named-locks.redis.trust-failover");
    }

    @Test
    void aPrimaryThatRestartsFromItsAppendOnlyFileRemembersItsReplica() {
        RedisServer primary = primary("--appendonly", "yes", "--appendfsync", "always");
        RedisServer replica = own(primary.startReplica(primary.port()));
        NamedLockRegistry behind = registry(primary.uri());
        awaitRenewals(primary);

        primary.kill();
        replica.promote();
        HeldLock successor = hold(registry(replica.uri()));
        primary.start();

        soon().during(LEASE.multipliedBy(2))
                .atMost(LEASE.multipliedBy(4))
                .untilAsserted(() -> assertThatThrownBy(behind.request("k")::acquireIfAvailable)
                        .isInstanceOf(LockStoreException.class));
        assertThat(successor.isHeld()).isTrue();
    }

    @Test
    void aClusterOfOneShardDoesNotVouchForItself() {
        RedisCluster cluster = own(RedisCluster.started(1, 15_000));
        RedisServer primary = cluster.primaryOf(state);
        LockStore behind = TestRedis.store(cluster);
        TestRedis.skipFirstPause(TestRedis.store(cluster), namespace);
        RedisServer replica = cluster.addReplica(primary);
        HeldLock old = hold(registry(behind, LEASE));
        awaitRenewals(primary);

        primary.cli("CLUSTER", "FORGET", replica.cli("CLUSTER", "MYID"));
        replica.cli("CLUSTER", "FAILOVER", "TAKEOVER");

        soon().until(() -> replica.info("role").equals("master"));
        assertTakesOver(registry(replica.uri().replace("//", "//" + RedisCluster.PASSWORD + "@")), old);
    }

    @Test
    void aHolderWhoseAddressMovesToAnEmptyServerKnowsOfItsLossFirst() {
        TcpProxy address = own(TcpProxy.to(primary().port()));
        String uri = "redis://127.0.0.1:" + address.port();
        HeldLock old = hold(registry(uri));
        RedisServer other = own(RedisServer.started());

        address.retarget(other.port());

        assertTakesOver(registry(uri), old);
    }

    @Test
    void callsOutliveSilentConnections() {
        TcpProxy network = own(TcpProxy.to(primary().port()));
        LockStore store = TestRedis.store("redis://127.0.0.1:" + network.port());

        Outages.callsOutliveSilentConnections(registry(store, Duration.ofSeconds(15)), network);
    }

    @Test
    void aHolderOutlivesNineSecondsOfSilence() throws InterruptedException {
        TcpProxy network = own(TcpProxy.to(primary().port()));
        LockStore store = TestRedis.store("redis://127.0.0.1:" + network.port());

        Outages.aHolderOutlivesNineSecondsOfSilence(registry(store, Duration.ofSeconds(15)), network);
    }

    @Test
    void idleConnectionsAreKeptAlive() throws InterruptedException {
        TcpProxy network = own(TcpProxy.to(primary("--timeout", "2").port()));
        StoreNode node = joined(TestRedis.store("redis://127.0.0.1:" + network.port()), LONG_LEASE);
        long opened = network.connectionsOpened();

        for (int i = 0; i < 8; i++) {
            assertThat(renews(node)).isTrue();
            Thread.sleep(500);
        }

        assertThat(node.read("k").entries()).isEmpty();
        assertThat(network.connectionsOpened()).isEqualTo(opened);
    }
}
