package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisCluster;
import io.namedlocks.testservers.RedisSentinels;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class RedisFailoverTest extends RedisFixture {
    private static final Duration LEASE = Duration.ofSeconds(2);

    private static LockStore store(String sentinels) {
        return TestRedis.store("redis-sentinel://secret@" + sentinels + "/2#" + RedisSentinels.MASTER);
    }

    private Load load(Supplier<LockStore> stores) {
        TestRedis.skipFirstPause(stores.get(), namespace);
        Load load = own(new Load(registry(stores.get(), LEASE), registry(stores.get(), LEASE)));
        load.awaitProgress(1);
        return load;
    }

    @Test
    void aSentinelFailoverFromAFrozenPrimaryGivesNoTwoHoldersAndNoFallingToken() {
        RedisSentinels group = own(RedisSentinels.started("secret"));
        Load load = load(() -> store(group.nodes()));
        int holders = load.holdersOfKeptName();

        group.first().freeze();
        soon().until(() -> group.second().info("role").equals("master"));
        group.first().thaw();

        soon().until(() -> group.second()
                .cli("-n", "2", "HGET", state, "process")
                .equals(group.second().info("run_id")));
        load.awaitProgress(holders + 1);
    }

    @Test
    void aSentinelFailoverThatLeavesTheOldPrimaryRunningGivesNoTwoHolders() {
        RedisSentinels group = own(RedisSentinels.started("secret"));
        Load load = load(() -> store(group.nodes()));
        int holders = load.holdersOfKeptName();

        soon().until(() -> group.sentinels()
                .get(0)
                .cli("SENTINEL", "FAILOVER", RedisSentinels.MASTER)
                .equals("OK"));

        load.awaitProgress(holders + 1);
        assertThat(group.second().info("role")).isEqualTo("master");
    }

    @Test
    void withoutItsReplicaAPrimaryRenewsOnlyWhileMostSentinelsVouchForIt() {
        RedisSentinels group = own(RedisSentinels.started("secret"));
        int port = group.sentinels().get(2).port();
        String oneSentinelTwice = "127.0.0.1:" + port + ",localhost:" + port;
        StoreNode node = open(store(oneSentinelTwice), LONG_LEASE);
        soon().ignoreExceptions().until(node::join, any -> true);

        group.second().kill();
        group.sentinels().get(0).freeze();
        assertThat(renews(node)).isTrue();

        group.sentinels().get(0).kill();
        group.sentinels().get(1).kill();
        assertThatThrownBy(node::renew).hasMessageContaining("no majority");
    }

    @Test
    void movingTheSlotToAnotherPrimaryGivesNoTwoHoldersAndNoFallingToken() {
        RedisCluster cluster = own(RedisCluster.started(15_000));
        RedisServer from = cluster.primaryOf(state);
        RedisServer to = cluster.servers().get((cluster.servers().indexOf(from) + 1) % 3);
        String slot = from.cli("CLUSTER", "KEYSLOT", state);
        String target = to.cli("CLUSTER", "MYID");
        Load load = load(() -> TestRedis.store(cluster));
        int holders = load.holdersOfKeptName();

        to.cli("CLUSTER", "SETSLOT", slot, "IMPORTING", from.cli("CLUSTER", "MYID"));
        from.cli("CLUSTER", "SETSLOT", slot, "MIGRATING", target);
        for (String key :
                from.cli("CLUSTER", "GETKEYSINSLOT", slot, "10").lines().toList()) {
            from.cli("MIGRATE", to.host(), "" + to.port(), key, "0", "10000", "AUTH", RedisCluster.PASSWORD);
        }
        to.cli("CLUSTER", "SETSLOT", slot, "NODE", target);
        from.cli("CLUSTER", "SETSLOT", slot, "NODE", target);

        load.awaitProgress(holders + 1);
        assertThat(to.cli("HGET", state, "process")).isEqualTo(to.info("run_id"));
    }

    @Test
    void aClusterFailoverGivesNoTwoHoldersAndTheDeathOfAReplicaStopsNoLock() {
        RedisCluster cluster = own(RedisCluster.started(1500));
        RedisServer primary = cluster.primaryOf(state);
        RedisServer replica = cluster.addReplica(primary);
        Load load = load(() -> TestRedis.store(cluster));
        int holders = load.holdersOfKeptName();

        primary.kill();
        load.awaitProgress(holders + 1);
        assertThat(replica.info("role")).isEqualTo("master");

        primary.start();
        soon().until(() -> replica.cli("HGET", state, "replicas").equals("1"));
        primary.kill();
        assertThat(renews(joined(TestRedis.store(cluster), LEASE))).isTrue();
        load.awaitProgress(holders + 1);
    }
}
