package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.get;
import static io.namedlocks.test.StoreNode.ids;
import static io.namedlocks.test.StoreNode.nodeless;
import static io.namedlocks.test.StoreNode.put;
import static io.namedlocks.test.StoreNode.remove;
import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Entry;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Status;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisEpochTest extends RedisFixture {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration NEARLY_LONG_LEASE = LONG_LEASE.minusSeconds(20);

    private final RedisServer redis = own(RedisServer.started());

    private StoreNode node(Duration lease) {
        TestRedis.skipFirstPause(TestRedis.store(redis.uri()), namespace);
        return joined(TestRedis.store(redis.uri()), lease);
    }

    private Duration pauseOfANewNode(Duration lease) {
        return open(TestRedis.store(redis.uri()), lease).join();
    }

    @Test
    void aServerThatHasJustStartedMayHaveRestartedSoTheFirstNodeWaits() {
        assertThat(pauseOfANewNode(LONG_LEASE)).isBetween(NEARLY_LONG_LEASE, LONG_LEASE);
    }

    @Test
    void theFirstStartHasNoPauseOnAServerOlderThanTheLeaseUnlessItHasEverDroppedKeys() {
        soon().until(() -> Integer.parseInt(redis.info("uptime_in_seconds")) >= 2);
        assertThat(pauseOfANewNode(SECOND)).isZero();

        redis.cli("DEL", state, state.replace("state", "leases"));
        redis.cli("CONFIG", "RESETSTAT");
        long before = System.nanoTime();

        assertThat(pauseOfANewNode(SECOND)).isGreaterThan(SECOND.minusMillis(2).minusNanos(System.nanoTime() - before));
    }

    @ParameterizedTest
    @ValueSource(strings = {"FLUSHALL", "FLUSHDB", "SWAPDB 0 1", "DEL state", "restart"})
    void aLossOfDataEndsEveryLeaseAndNothingIsWrittenForALease(String loss) {
        StoreNode node = node(LONG_LEASE);
        node.apply(put("k", node.entry("1")));

        if (loss.equals("restart")) {
            redis.restart();
        } else {
            redis.cli(loss.replace("state", state).split(" "));
        }

        assertThat(soon().ignoreExceptions().until(node::write, any -> true).status())
                .isEqualTo(Status.NO_LEASE);
        assertThat(pauseOfANewNode(LONG_LEASE)).isGreaterThan(NEARLY_LONG_LEASE);
        assertThat(renews(node)).isFalse();
        assertThat(node.join()).isGreaterThan(NEARLY_LONG_LEASE);
        assertThat(node.write(put("k", node.entry("2"))).results().get(0).outcome())
                .isEqualTo(Outcome.BUSY);
        assertThat(node.scanKeys("", "", 10)).isEmpty();
    }

    @Test
    void aWriteInFlightIsNotResentToAServerThatRestartedFromAStaleSnapshot() {
        TcpProxy network = own(TcpProxy.to(redis.port()));
        StoreNode holder = node(LONG_LEASE);
        StoreNode other = joined(TestRedis.store("redis://127.0.0.1:" + network.port()), LONG_LEASE);
        other.write();
        redis.cli("SAVE");
        holder.apply(put("k", holder.entry("holder")));
        network.dropReplies();
        CompletableFuture<WriteReply> inFlight = other.send(put("k", other.entry("other")));
        soon().until(() -> holder.read("k").entries().size() == 2);

        redis.restart();
        network.cut();
        network.restore();

        assertThatThrownBy(() -> get(inFlight)).hasCauseInstanceOf(LockStoreException.class);
        assertThat(soon().ignoreExceptions()
                        .until(() -> other.write(put("k", other.entry("other"))), any -> true)
                        .status())
                .isEqualTo(Status.NO_LEASE);
        assertThat(renews(holder)).isFalse();
    }

    @Test
    void afterAStaleSnapshotThePauseIsTheLongestLeaseAndNothingIsSweptInIt() {
        StoreNode holder = node(LONG_LEASE);
        holder.apply(put("k", holder.entry("1")));
        redis.cli("SAVE");
        redis.restart();

        StoreNode late = open(TestRedis.store(redis.uri()), Duration.ofSeconds(30));

        assertThat(late.join()).isGreaterThan(NEARLY_LONG_LEASE);
        assertThat(late.renew().sweepDue()).isFalse();
        late.sweep();
        assertThat(ids(late.read("k"))).containsExactly("1");
    }

    @Test
    void aLongerLeaseThatANodeHasSeenOutlivesAnEmptyRestart() {
        node(LONG_LEASE);
        StoreNode witness = joined(TestRedis.store(redis.uri()), SECOND.multipliedBy(20));

        redis.restart();
        StoreNode newcomer = open(TestRedis.store(redis.uri()), SECOND.multipliedBy(20));
        newcomer.join();

        assertThat(soon().ignoreExceptions().until(witness::join, any -> true)).isGreaterThan(NEARLY_LONG_LEASE);
        assertThat(newcomer.join()).isGreaterThan(NEARLY_LONG_LEASE);
    }

    @Test
    void aLongerLeaseThatHasEndedDoesNotLengthenThePause() {
        StoreNode gone = node(Duration.ofHours(1));
        StoreNode staying = joined(TestRedis.store(redis.uri()), LONG_LEASE);
        get(gone.store.leave(gone.id()));
        staying.renew();
        redis.cli("SAVE");

        redis.restart();

        assertThat(soon().ignoreExceptions().until(staying::join, any -> true))
                .isBetween(NEARLY_LONG_LEASE, LONG_LEASE);
    }

    @Test
    void entriesWithoutANodeOutliveANewEpochAndStampsRiseAboveLostOnes() {
        StoreNode old = node(Duration.ofSeconds(2));
        old.apply(put("k", nodeless("document", Entry.NEVER), old.entry("1")));
        redis.cli("SAVE");
        awaitPause(old);
        long lost = old.apply(put("j", old.entry("2"))).version();
        redis.restart();

        StoreNode fresh = joined(TestRedis.store(redis.uri()), LONG_LEASE.dividedBy(30));
        fresh.sweep();

        assertThat(ids(fresh.read("k"))).containsExactly("document");
        assertThat(fresh.apply(put("j", fresh.entry("3"))).version()).isGreaterThan(lost);
    }

    @Test
    void stampsRiseAcrossAFlushEvenIfTheClockHasGoneBack() {
        StoreNode node = node(SECOND.multipliedBy(2));
        long anHourAhead = (node.now() + 3_600_000) * 1000;
        redis.cli("HSET", state, "counter", "" + anHourAhead);
        awaitPause(node);
        long before = node.apply(put("k", node.entry("1"))).version();
        assertThat(before).isEqualTo(anHourAhead + 1);

        redis.cli("FLUSHALL");
        pauseOfANewNode(Duration.ofMillis(100));
        awaitPause(node);

        assertThat(node.apply(put("k", node.entry("1"))).version()).isGreaterThan(before);
    }

    @Test
    void restartsInQuickSuccessionDoNotAddTheirPausesToTheCounter() {
        node(LONG_LEASE).close();
        for (int i = 0; i < 3; i++) {
            redis.cli("SAVE");
            redis.restart();
            pauseOfANewNode(LONG_LEASE);
        }

        long pauseEnd = Long.parseLong(redis.cli("HGET", state, "pause"));
        assertThat(Long.parseLong(redis.cli("HGET", state, "counter")) / 1000).isBetween(pauseEnd, pauseEnd + 3000);
    }

    @Test
    void flushedScriptsAndKilledConnectionsLoseNothing() {
        StoreNode node = node(LONG_LEASE);
        node.apply(put("k", node.entry("1")));

        redis.cli("SCRIPT", "FLUSH");
        assertThat(ids(node.apply(put("k", node.entry("2"))))).containsExactly("1", "2");
        redis.cli("CLIENT", "KILL", "TYPE", "normal");

        assertThat(renews(node)).isTrue();
        assertThat(ids(node.apply(remove("k", "1")))).containsExactly("2");
    }

    @Test
    void aFullRedisRefusesNewLocksButRenewsAndReleases() {
        StoreNode node = node(LONG_LEASE);
        node.apply(put("k", node.entry("1")));

        redis.cli("CONFIG", "SET", "maxmemory", "1");

        assertThatThrownBy(() -> node.write(put("j", node.entry("2")))).hasMessageContaining("OOM");
        assertThat(renews(node)).isTrue();
        assertThat(node.apply(remove("k", "1")).entries()).isEmpty();
        assertThat(node.scanKeys("", "", 10)).isEmpty();
    }
}
