package io.namedlocks.store.redis;

import static io.namedlocks.test.StoreNode.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.Transports;
import io.namedlocks.HeldLock;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.LockStore;
import io.namedlocks.test.StoreNode;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole registries on a Redis that fails. */
@Execution(ExecutionMode.CONCURRENT)
class RedisFaultTest extends RedisFixture {
    private static final Duration LEASE = Duration.ofMillis(1500);

    private final RedisServer redis = own(RedisServer.started());

    @BeforeEach
    void skipFirstPause() {
        TestRedis.skipFirstPause(TestRedis.store(redis.uri()), namespace);
    }

    private Load load(Duration lease) {
        Load load = own(
                new Load(registry(TestRedis.store(redis.uri()), lease), registry(TestRedis.store(redis.uri()), lease)));
        load.awaitProgress(1);
        return load;
    }

    @ParameterizedTest
    @ValueSource(strings = {"FLUSHALL", "restart", "restart from a snapshot"})
    void aLossOfDataUnderLoadGivesNoTwoHoldersAndNoFallingToken(String loss) {
        if (loss.endsWith("snapshot")) {
            redis.cli("SAVE");
        }
        Load load = load(LEASE);
        int holders = load.holdersOfKeptName();

        if (loss.startsWith("restart")) {
            redis.restart();
        } else {
            redis.cli(loss);
        }

        load.awaitProgress(holders + 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHolderThatHearsNothingOfALossOfDataKnowsOfItsLossBeforeANewNodeIsGranted(boolean restart) {
        TcpProxy network = own(TcpProxy.to(redis.port()));
        HeldLock cutOff = registry(TestRedis.store("redis://127.0.0.1:" + network.port()), LEASE)
                .request("k")
                .acquireAsync()
                .join();
        network.cut();

        if (restart) {
            redis.restart();
        } else {
            redis.cli("FLUSHALL");
        }

        registry(TestRedis.store(redis.uri()), LEASE).request("k").run(lock -> {
            assertThat(cutOff.isHeld()).isFalse();
            assertThat(lock.token()).isGreaterThan(cutOff.token());
        });
    }

    @Test
    void aHolderOnAPartitionedOldPrimaryKnowsOfItsLossBeforeTheNewPrimaryGrants() {
        TcpProxy link = own(TcpProxy.to(redis.port()));
        RedisServer replica = own(redis.startReplica(link.port()));
        NamedLockRegistry behind = registry(TestRedis.store(redis.uri()), LEASE);
        behind.request("k").run(lock -> {});
        HeldLock cutOff = behind.request("k").acquireAsync().join();

        link.cut();
        replica.cli("REPLICAOF", "NO", "ONE");

        registry(TestRedis.store(replica.uri()), LEASE).request("k").run(lock -> {
            assertThat(cutOff.isHeld()).isFalse();
            assertThat(lock.token()).isGreaterThan(cutOff.token());
            assertThatThrownBy(() -> behind.request("k").runIfAvailable(second -> {}))
                    .isInstanceOf(LockStoreException.class);
        });
    }

    /** A full heap can end the thread, or leave it asleep for good. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeOutlivesItsIoThread(boolean ends) {
        Set<EventLoop> threads = ConcurrentHashMap.newKeySet();
        ClientResources resources = ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        threads.add(channel.eventLoop());
                    }
                })
                .build();
        own(() -> resources.shutdown().get());
        NamedLockRegistry locks =
                registry(RedisLockStore.of(RedisClient.create(resources), RedisURI.create(redis.uri())), LEASE);
        locks.request("k").run(lock -> {});

        CompletableFuture<Void> over = new CompletableFuture<>();
        own(() -> over.complete(null));
        EventLoop first = threads.iterator().next();
        if (ends) {
            first.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
        } else {
            first.execute(over::join);
        }

        soon().ignoreExceptions().until(() -> locks.request("k").runIfAvailable(lock -> {}));
        assertThat(threads).anyMatch(thread -> !thread.equals(first) && !thread.isShuttingDown());
    }

    /** A full heap can keep a link from hearing that its connection is lost. Its commands must not go on to another server. */
    @Test
    void theStoresClientNeverReconnects() {
        RedisClient model = RedisClient.create();
        own(model::shutdown);
        OwnClient client = new OwnClient(model);
        own(client::close);
        var connection = client.get().connect(RedisURI.create(redis.uri()));

        connection.sync().quit();
        connection.setTimeout(Duration.ofSeconds(2));

        assertThatThrownBy(() -> connection.sync().ping()).isInstanceOf(RedisException.class);
    }

    /** After a handshake with a password, Lettuce may hand out a connection before its I/O thread has activated it. */
    @Test
    void aNodeStartsOnConnectionsThatAreActivatedLate() {
        ClientResources resources = ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        String commands =
                                channel.pipeline().context(CommandHandler.class).name();
                        channel.pipeline().addBefore(commands, "late", new ChannelInboundHandlerAdapter() {
                            @Override
                            public void channelActive(ChannelHandlerContext context) {
                                var unused = context.executor()
                                        .schedule(context::fireChannelActive, 100, TimeUnit.MILLISECONDS);
                            }
                        });
                    }
                })
                .build();
        own(() -> resources.shutdown().get());

        NamedLockRegistry locks =
                registry(RedisLockStore.of(RedisClient.create(resources), RedisURI.create(redis.uri())), LEASE);

        assertThat(locks.request("k").call(HeldLock::isHeld)).isTrue();
    }

    @Test
    void anApplicationThatBlocksItsClientsThreadsHoldsUpNoLock() {
        RedisClient client = RedisClient.create();
        own(client::shutdown);
        CompletableFuture<Void> over = new CompletableFuture<>();
        own(() -> over.complete(null));
        client.getResources()
                .eventLoopGroupProvider()
                .allocate(Transports.eventLoopGroupClass())
                .forEach(thread -> thread.execute(over::join));

        NamedLockRegistry locks = registry(RedisLockStore.of(client, RedisURI.create(redis.uri())), LEASE);

        assertThat(locks.request("k").call(HeldLock::isHeld)).isTrue();
    }

    @Test
    void flushingTheScriptsUnderLoadCostsNoLock() {
        Load load = load(Duration.ofSeconds(10));

        for (int i = 0; i < 3; i++) {
            redis.cli("SCRIPT", "FLUSH");
            load.awaitProgress(1);
        }

        assertThat(load.holdersOfKeptName()).isOne();
    }

    @Test
    void withRedisDownARequestFailsByItsDeadlineAndTheNodeRecovers() {
        failsAndRecovers(redis.uri(), redis::kill, redis::start);
    }

    @Test
    void withRedisHangingARequestFailsByItsDeadlineAndTheNodeRecovers() {
        failsAndRecovers(redis.uri(), redis::freeze, redis::thaw);
    }

    @Test
    void aNodeLeavesSocketsThatHaveGoneSilentAndKeepsItsLock() {
        TcpProxy network = own(TcpProxy.to(redis.port()));
        NamedLockRegistry locks =
                registry(TestRedis.store("redis://127.0.0.1:" + network.port()), Duration.ofSeconds(6));
        HeldLock kept = own(locks.request("kept").acquire());

        network.blackHole();
        network.restore();

        locks.request("k").run(lock -> {});
        assertThat(kept.isHeld()).isTrue();
        assertThat(locks.query().held()).hasSize(1);
    }

    @Test
    void anAttemptToConnectThatWasSwallowedDoesNotHoldUpTheNext() {
        TcpProxy network = own(TcpProxy.to(redis.port()));
        LockStore store = TestRedis.store("redis://127.0.0.1:" + network.port());
        joined(store, LEASE);
        network.blackHole();
        int before = network.connections();
        store.reconnect();
        var swallowed = store.read(List.of("k"));
        soon().until(() -> network.connections() > before);
        network.restore();

        soon().until(() -> store.read(List.of("k")).isDone() || swallowed.isDone());

        assertThat(StoreNode.get(swallowed).records()).hasSize(1);
    }

    private void failsAndRecovers(String uri, Runnable fault, Runnable repair) {
        NamedLockRegistry locks = registry(TestRedis.store(uri), LEASE);
        long token = locks.request("k").call(HeldLock::token);
        fault.run();

        long start = System.nanoTime();
        assertThatThrownBy(
                        () -> locks.request("k").timeout(Duration.ofMillis(500)).run(lock -> {}))
                .isInstanceOf(LockStoreException.class);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMillis(2500));
        assertThatThrownBy(() -> locks.request("k").runIfAvailable(lock -> {})).isInstanceOf(LockStoreException.class);

        repair.run();
        soon().ignoreExceptions().until(() -> locks.request("k").call(HeldLock::token) > token);
        soon().ignoreExceptions().until(() -> locks.query().held().isEmpty());
    }
}
