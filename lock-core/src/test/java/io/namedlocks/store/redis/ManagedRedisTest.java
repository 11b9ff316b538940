package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.namedlocks.contract.Waits;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.NamedHostHolder;
import io.namedlocks.store.NamedHostHolder.Given;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.DnsName;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imitations of services that keep some of Redis from their clients. */
@Execution(ExecutionMode.CONCURRENT)
class ManagedRedisTest extends RedisFixture {

    private RedisServer redis;
    private TcpProxy service;

    private void start(String... options) {
        redis = own(RedisServer.started(options));
        service = own(TcpProxy.to(redis.port()));
    }

    private RedisLockStore store() {
        return RedisLockStore.of(TestRedis.CLIENT, RedisURI.create(service.host(), service.port()));
    }

    private StoreNode working(Supplier<LockStore> stores) {
        TestRedis.skipFirstPause(stores.get(), namespace);
        StoreNode node = joined(stores.get(), LONG_LEASE);
        node.apply(put("k", node.entry("1")));
        assertThat(node.renew().renewed()).isTrue();
        return node;
    }

    private void assertRefusedUnlessTrusted() {
        assertThatThrownBy(() -> open(store(), LONG_LEASE))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("named-locks.redis.trust-failover");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"'INFO', 'NOPE'", "run_id:, no_one:"})
    void aRestartIsNoticedWithoutInfoInScriptsOrARunId(String lacking, String replacement) {
        start();
        service.rewrite(lacking, replacement);
        StoreNode node = working(this::store);
        redis.cli("SAVE");

        redis.restart();

        assertThat(renews(node)).isFalse();
        assertThat(node.join()).isGreaterThan(LONG_LEASE.dividedBy(2));
    }

    @Test
    void withoutWaitTheReplicasAreAskedThemselves() {
        start("--rename-command", "WAIT", "");
        RedisServer replica = own(redis.startReplica(redis.port()));
        StoreNode node = working(this::store);

        replica.promote();
        open(TestRedis.store(replica.uri()), LONG_LEASE).join();

        assertThatThrownBy(node::renew).hasMessageContaining("has been promoted");
    }

    @Test
    void withoutWaitReplicasOutOfReachAreRefused() {
        start("--rename-command", "WAIT", "");
        own(RedisServer.started(
                "--replicaof", redis.host(), "" + redis.port(), "--replica-announce-port", "" + Ports.free()));
        soon().until(() -> redis.info("slave0").contains("online"));

        assertRefusedUnlessTrusted();
        // T working(() -> store().trustFailover());
    }

    @Test
    void aServerThatDoesNotSayWhoItIsIsRefusedUnlessTrustedAndThenALostWriteEndsEveryLease() {
        start();
        service.rewrite("run_id:", "no_one:");
        service.rewrite("master_replid", "hidden_number");
        assertRefusedUnlessTrusted();

        StoreNode node = working(() -> store().trustFailover());
        StoreNode other = joined(store().trustFailover(), LONG_LEASE);
        redis.cli("SAVE");
        node.apply(put("lost", node.entry("1")));

        redis.restart();
        redis.cli("HINCRBY", state, "counter", "1000"); // As if others had drawn stamps since.

        assertThat(renews(node)).isFalse();
        assertThat(renews(other)).isFalse();
    }

    @Test
    void onElastiCacheAReplicaThatFallsSilentStopsNoLock() {
        start();
        service.rewrite(
                "os:" + redis.info("os"),
                ("os:Amazon ElastiCache" + " ".repeat(200))
                        .substring(0, 3 + redis.info("os").length()));
        RedisServer replica = own(redis.startReplica(redis.port()));
        StoreNode node = working(this::store);

        replica.freeze();

        assertThat(node.renew().renewed()).isTrue();
    }

    @Test
    void aHolderWhoseJvmHasCachedTheOldPrimarysAddressKnowsOfItsLossBeforeTheNewOneGrants() {
        RedisServer primary = own(RedisServer.started());
        RedisServer replica = own(primary.startReplica(primary.port()));
        DnsName name = own(new DnsName(primary.port(), replica.port()));
        NamedHostHolder holder = own(NamedHostHolder.start(
                name, Given.REDIS_WITH_THE_JVMS_RESOLVER, "redis://" + DnsName.HOST + ":" + name.port(), namespace));

        replica.promote();
        name.move();
        RedisClient client = own(RedisClient.create(replica.uri()));
        Waits.done(registry(RedisLockStore.of(client).trustFailover(), NamedHostHolder.LEASE)
                .request("k")
                .acquireAsync());

        assertThat(holder.isHeld()).isFalse();
    }
}
