package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.ForwardingStore;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What locks cost, as the server counts it. */
class RedisCostTest extends RedisFixture {
    private final RedisServer redis = own(RedisServer.started());

    @BeforeEach
    void skipFirstPause() {
        TestRedis.skipFirstPause(TestRedis.store(redis.uri()), namespace);
    }

    @Test
    void aFreeNameWithAConfirmedReleaseCostsTwoRoundTripsAndNineCommandsInsideThem() {
        LockStore withoutWakeUps = new ForwardingStore(TestRedis.store(redis.uri())) {
            @Override
            protected <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call) {
                return call.get();
            }

            @Override
            protected void wake(Runnable delivery) {}

            @Override
            public boolean deliversWakeUps() {
                return false; // So that "if available" holds confirm their releases.
            }
        };
        NamedLockRegistry locks = registry(withoutWakeUps, LONG_LEASE);
        locks.request("warm-up").runIfAvailable(lock -> {});
        redis.cli("CONFIG", "RESETSTAT");

        for (int i = 0; i < 500; i++) {
            locks.request("k" + i).runIfAvailable(lock -> {});
        }

        String stats = redis.cli("INFO", "commandstats");
        long renewals = calls(stats, "zremrangebylex"); // no other script runs it here
        assertThat(calls(stats, "evalsha") - renewals).isEqualTo(1000);
        assertThat(calls(stats, "eval")).isZero();
        // A renewal sends these just before its script, so one may be counted in part.
        assertThat(calls(stats, "info")).isBetween(2 * renewals - 2, 2 * renewals + 2);
        assertThat(List.of("time", "hmget", "hset", "hdel", "zadd", "zrem").stream()
                        .mapToLong(command -> calls(stats, command))
                        .sum())
                .isEqualTo(9 * 500 + 4 * renewals);
    }

    @Test
    void aNodeHasThreeConnectionsAndOneSubscriptionHoweverManyNamesItAwaits() {
        NamedLockRegistry holder = registry(TestRedis.store(redis.uri()), LONG_LEASE);
        NamedLockRegistry waiter = registry(TestRedis.store(redis.uri()), LONG_LEASE);
        List<HeldLock> held = IntStream.range(0, 300)
                .mapToObj(i -> holder.request("k" + i).acquire())
                .toList();
        List<CompletableFuture<HeldLock>> waits = IntStream.range(0, 300)
                .mapToObj(i -> waiter.request("k" + i).acquireAsync())
                .toList();
        soon().until(() -> holder.query().pending().size() == 300);

        soon().untilAsserted(() ->
                assertThat(redis.info("connected_clients")).as("with redis-cli").isEqualTo("7"));
        assertThat(redis.info("pubsub_channels")).isEqualTo("2");

        held.forEach(HeldLock::close);
        waits.forEach(wait -> wait.join().close());
    }

    @Test
    void grantingVeryManyReadersThatHaveWaitedDoesNotBlockTheServer() throws InterruptedException {
        NamedLockRegistry locks = registry(TestRedis.store(redis.uri()), Duration.ofSeconds(10));
        HeldLock writer = locks.request("k").acquire();
        List<CompletableFuture<HeldLock>> waits = Stream.generate(
                        locks.request("k").shared().waitForever()::acquireAsync)
                .limit(16_000)
                .toList();
        Thread.sleep(100); // After a long wait, each grant rewrites its entry.

        writer.close();

        List<HeldLock> readers = waits.stream().map(StoreNode::get).toList();
        assertThat(locks.query("k").held()).hasSameSizeAs(readers);
        assertThat(readers).allMatch(HeldLock::isHeld);
        readers.forEach(HeldLock::closeAsync);
        assertThat(locks.query("k").held()).isEmpty();
    }

    private static long calls(String stats, String command) {
        return stats.lines()
                .filter(line -> line.startsWith("cmdstat_" + command + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("^.*?calls=(\\d+),.*", "$1")))
                .sum();
    }
}
