package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A primary and a replica behind plain addresses, with a network between them that can break. */
class RedisReplicaTest extends RedisFixture {
    private final RedisServer primary = own(RedisServer.started());
    private final TcpProxy link = own(TcpProxy.to(primary.port()));
    private RedisServer replica;
    private StoreNode node;

    @BeforeEach
    void attachTheReplicaUnderALiveLease() {
        TestRedis.skipFirstPause(TestRedis.store(primary.uri()), namespace);
        node = joined(TestRedis.store(primary.uri()), LONG_LEASE);
        replica = own(primary.startReplica(link.port()));
        node.apply(put("k", nodeless("document", Entry.NEVER), node.entry("1")));
        // A renewal also counts if the replica lags and says that it still is one.
        soon().until(() -> replica.cli("HEXISTS", state, "kk").equals("1"));
        assertThat(renews(node)).isTrue();
    }

    @Test
    void aPrimaryCutOffFromItsReplicaRenewsNothingEvenAfterTheLinkHasDropped() {
        String silence = replica.port() + " has not confirmed the lease and does not answer";
        replica.freeze();
        assertThatThrownBy(node::renew).hasMessageContaining(silence);

        link.cut();
        soon().until(() -> primary.info("connected_slaves").equals("0"));
        assertThatThrownBy(open(TestRedis.store(primary.uri()), LONG_LEASE)::join)
                .hasMessageContaining(silence);

        replica.thaw();
        assertThat(renews(node)).as("it says that it is still a replica").isTrue();
    }

    @Test
    void aReplicaThatTheFirstReleaseHasCountedIsMissedUntilAnotherOutvotesIt() {
        replica.kill();
        soon().until(() -> primary.info("connected_slaves").equals("0"));
        primary.cli("HDEL", state, "addresses");
        assertThatThrownBy(node::renew).hasMessageContaining("does not answer");

        own(primary.startReplica(primary.port()));

        assertThat(renews(node)).isTrue();
    }

    @Test
    void anAlertIsKeptUntilARenewalThatCountsHasBroughtIt() {
        replica.freeze();
        node.apply(new Edit("k", Edit.ANY_VERSION, List.of(), List.of(), List.of(node.id())));
        assertThatThrownBy(node::renew).hasMessageContaining("replica");

        replica.thaw();

        assertThat(soon().ignoreExceptions().until(node::renew, any -> true).alerts())
                .containsExactly("k");
    }

    @Test
    void aReplicaIsRefusedAndOncePromotedKeepsItsRecordsAndWaitsALease() {
        assertThatThrownBy(() -> open(TestRedis.store(replica.uri()), LONG_LEASE))
                .isInstanceOf(StoreSetupException.class)
                .hasMessageContaining("not a primary");

        replica.cli("REPLICAOF", "NO", "ONE");

        StoreNode successor = open(TestRedis.store(replica.uri()), LONG_LEASE);
        assertThat(successor.join()).isGreaterThan(Duration.ofSeconds(40));
        assertThat(ids(successor.read("k"))).containsExactly("document", "1");
        assertThat(StoreNode.get(successor.store.renew(node.id())).renewed()).isFalse();
    }

    @Test
    void aFailoverAndBackThatNoNodeSawStillBeginsANewEpoch() {
        replica.cli("REPLICAOF", "NO", "ONE");
        primary.cli("REPLICAOF", replica.host(), "" + replica.port());
        soon().until(() -> primary.info("master_link_status").equals("up"));
        primary.cli("REPLICAOF", "NO", "ONE");

        assertThat(renews(node)).isFalse();
    }
}
