package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisCluster;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisSetupTest extends RedisFixture {
    private static final String DOCUMENTED_RIGHTS = "~named-locks:* &named-locks:* +@connection +@scripting +@hash"
            + " +@sortedset +@pubsub +exists +unlink +time +info +wait";

    private final RedisServer redis = own(RedisServer.started("--requirepass", "secret"));

    private String uri(String credentials) {
        return redis.uri().replace("//", "//" + credentials + "@");
    }

    private String user(String rights) {
        assertThat(redis.cli(("ACL SETUSER app on >word " + rights).split(" "))).isEqualTo("OK");
        return uri("app:word");
    }

    private void assertRefused(String uri, String... said) {
        assertThatThrownBy(() -> open(TestRedis.store(uri), LONG_LEASE))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContainingAll(said);
    }

    private StoreNode working(String uri) {
        TestRedis.skipFirstPause(TestRedis.store(uri), namespace);
        StoreNode node = joined(TestRedis.store(uri), LONG_LEASE);
        node.apply(put("k", node.entry("1")));
        assertThat(node.scanKeys("", "", 5)).containsExactly("k");
        assertThat(node.renew().renewed()).isTrue();
        return node;
    }

    @Test
    void aWrongOrMissingPasswordIsNamedButNeverShown() {
        assertRefused(redis.uri(), "refused the user name or password", "spring.data.redis.password");
        assertThatThrownBy(() -> open(TestRedis.store(uri("hunter2")), LONG_LEASE))
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aServerThatCannotBeReachedIsNamed() {
        TcpProxy network = own(TcpProxy.to(redis.port()));
        network.cut();

        assertRefused("redis://127.0.0.1:" + network.port(), "" + network.port(), "Check that Redis runs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"allkeys-lru", "allkeys-lfu", "allkeys-random"})
    void aPolicyThatCanEvictLocksIsRefusedAndNoConnectionIsLeft(String policy) {
        redis.cli("CONFIG", "SET", "maxmemory-policy", policy);

        assertRefused(uri("secret"), policy, "noeviction");
        soon().until(() -> redis.info("connected_clients").equals("1"));
    }

    @Test
    void aVolatilePolicyIsSafeBecauseNoKeyHasATimeToLive() {
        redis.cli("CONFIG", "SET", "maxmemory-policy", "volatile-lru");

        working(uri("secret"));

        assertThat(redis.info("db0")).startsWith("keys=3,expires=0");
    }

    @Test
    void theDocumentedRightsSufficeAndTheDatabaseIsTheOneAskedFor() {
        StoreNode node = working(user(DOCUMENTED_RIGHTS) + "/3");

        soon().until(node.store::deliversWakeUps);
        assertThat(redis.cli("-n", "3", "EXISTS", state)).isEqualTo("1");
        assertThat(redis.cli("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aUserWithoutInfoIsToldWhatToAllow() {
        assertRefused(user("~* &* +@all -@dangerous"), "denies INFO", "+info");
    }

    @ParameterizedTest
    @ValueSource(strings = {"~* +@all -@scripting", "~other:* +@all", "~* +@all -zrem"})
    void aMissingPermissionIsFoundAtStartUp(String rights) {
        assertRefused(user(rights), "lacks a permission", DOCUMENTED_RIGHTS);
    }

    @Test
    void aUserWithoutChannelsWorksByPolling() {
        String uri = user("~* resetchannels +@all");
        StoreNode node = working(uri);
        StoreNode waiter = joined(TestRedis.store(uri), LONG_LEASE);
        waiter.apply(put("k", waiter.entry("2")));

        assertThat(StoreNode.ids(node.apply(remove("k", "1")))).containsExactly("2");
        assertThat(waiter.store.deliversWakeUps()).isFalse();
    }

    @Test
    void aNamespaceInAnUnknownFormatIsRefusedAndLeftAlone() {
        redis.cli("HSET", state, "format", "2");
        assertRefused(uri("secret"), "format that this version does not know");
        assertThat(redis.cli("HGETALL", state).lines()).containsExactly("format", "2");

        redis.cli("SET", state, "other");
        assertRefused(uri("secret"), "format that this version does not know");
        assertThat(redis.cli("GET", state)).isEqualTo("other");
    }

    @Test
    void aClusterNodeTakenForASingleServerIsExplained() {
        RedisCluster cluster = RedisCluster.shared();
        RedisServer owner = cluster.primaryOf(state);
        RedisServer other = cluster.servers().get((cluster.servers().indexOf(owner) + 1) % 3);

        assertRefused(other.uri().replace("//", "//" + RedisCluster.PASSWORD + "@"), "part of a cluster");
    }

    @Test
    void aClusterClientLendsItsNodesAndItsPassword() {
        RedisCluster cluster = RedisCluster.shared();
        RedisClusterClient client = own(RedisClusterClient.create(
                TestRedis.CLIENT.getResources(), TestRedis.nodesOf(cluster).get(0)));
        TestRedis.skipFirstPause(RedisLockStore.of(client), namespace);

        StoreNode node = joined(RedisLockStore.of(client), LONG_LEASE);

        assertThat(node.apply(put("k", node.entry("1"))).entries()).hasSize(1);
    }

    @Test
    void aClusterClientWhoseSeedsCannotBeReadLendsTheNodesThatItFinds() {
        RedisCluster cluster = own(RedisCluster.started(1, 5000));
        cluster.servers().get(0).cli("ACL", "SETUSER", "default", "nopass");
        RedisClusterClient client =
                own(new RedisClusterClient(TestRedis.CLIENT.getResources(), TestRedis.nodesOf(cluster)) {
                    @Override
                    protected Iterable<RedisURI> getInitialUris() {
                        throw new UnsupportedOperationException();
                    }
                });
        TestRedis.skipFirstPause(RedisLockStore.of(client), namespace);

        StoreNode node = joined(RedisLockStore.of(client), LONG_LEASE);

        assertThat(node.apply(put("k", node.entry("1"))).entries()).hasSize(1);
    }

    @Test
    void aClientWithItsOwnAddressIsUsedAndLeftRunning() {
        RedisClient client = own(RedisClient.create(TestRedis.CLIENT.getResources(), uri("secret")));
        StoreNode node = open(RedisLockStore.of(client), Duration.ofSeconds(1));
        assertThat(redis.info("connected_clients")).isEqualTo("4");

        node.close();

        soon().until(() -> redis.info("connected_clients").equals("1"));
        assertThat(client.connect().sync().exists(state)).isOne();
    }
}
