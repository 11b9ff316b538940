package io.namedlocks.benchmarks;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.redis.RedisLockStore;
import io.namedlocks.testservers.Ports;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RPermitExpirableSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;

/** The libraries that lock on Redis. */
final class RedisContenders {
    private static final AtomicLong OWNERS = new AtomicLong(1_000_000);

    private RedisContenders() {}

    static List<Contender> all() {
        return List.of(
                new Contender(Contender.OURS, load -> true, port -> Clients.ours(registry(port))),
                Contender.annotated(port -> store(port)),
                new Contender("Lettuce floor", Contender.NEVER_WAITS, RedisContenders::floor),
                new Contender("ShedLock", Contender.NEVER_WAITS, port -> {
                    LettuceConnectionFactory connections = connections(port);
                    return Clients.shedLock(new RedisLockProvider(connections), connections::destroy);
                }),
                new Contender(
                        "Spring Integration, spin",
                        Contender.EXCLUSIVE_ONLY,
                        port -> integration(port, RedisLockType.SPIN_LOCK)),
                new Contender(
                        "Spring Integration, pub-sub",
                        Contender.EXCLUSIVE_ONLY,
                        port -> integration(port, RedisLockType.PUB_SUB_LOCK)),
                new Contender(
                        "Redisson, fair",
                        Contender.EXCLUSIVE_ONLY.or(Contender.kinds(Load.Kind.ASYNC)),
                        port -> redisson(port, RedissonClient::getFairLock)),
                new Contender(
                        "Redisson, plain",
                        Contender.EXCLUSIVE_ONLY.or(Contender.kinds(Load.Kind.ASYNC)),
                        port -> redisson(port, RedissonClient::getLock)),
                new Contender(
                        "Redisson, read-write",
                        Contender.kinds(Load.Kind.SHARED, Load.Kind.MIXED),
                        port -> redisson(
                                port,
                                (client, name) -> client.getReadWriteLock(name).writeLock())),
                new Contender(
                        "Redisson, expirable semaphore",
                        Contender.kinds(Load.Kind.PERMITS),
                        port -> redisson(port, RedissonClient::getLock)));
    }

    static NamedLockRegistry registry(int port) {
        return Clients.registry(store(port));
    }

    private static RedisLockStore store(int port) {
        return RedisLockStore.of(lettuce(port), RedisURI.create(Ports.HOST, port))
                .justStarted();
    }

    private static RedisClient lettuce(int port) {
        return RedisClient.create(RedisURI.create(Ports.HOST, port));
    }

    /** The least that any lock can cost on Lettuce: {@code SET NX} and a script that deletes it. */
    private static Client floor(int port) {
        RedisClient client = lettuce(port);
        RedisCommands<String, String> redis = client.connect().sync();
        String unlock = redis.scriptLoad(
                "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0");
        return new Client() {
            @Override
            public void exclusive(String name, Runnable body) {
                ifAvailable(name, body);
            }

            @Override
            public void ifAvailable(String name, Runnable body) {
                if (redis.set(name, "owner", SetArgs.Builder.nx().px(60_000)) != null) {
                    body.run();
                    redis.evalsha(unlock, ScriptOutputType.INTEGER, new String[] {name}, "owner");
                }
            }

            @Override
            public void close() {
                client.shutdown();
            }
        };
    }

    private static LettuceConnectionFactory connections(int port) {
        LettuceConnectionFactory connections = new LettuceConnectionFactory(Ports.HOST, port);
        connections.start();
        return connections;
    }

    private static Client integration(int port, RedisLockType type) {
        LettuceConnectionFactory connections = connections(port);
        RedisLockRegistry registry = new RedisLockRegistry(connections, "integration");
        registry.setRedisLockType(type);
        return new Clients.OfLocks(registry::obtain, () -> {
            registry.destroy();
            connections.destroy();
        });
    }

    private static Client redisson(int port, BiFunction<RedissonClient, String, RLock> locks) {
        Config config = new Config();
        config.useSingleServer().setAddress("redis://" + Ports.HOST + ":" + port);
        RedissonClient client = Redisson.create(config);
        return new Clients.OfLocks(name -> locks.apply(client, name), client::shutdown) {
            private final Map<String, RPermitExpirableSemaphore> semaphores = new ConcurrentHashMap<>();

            /** Of Redisson's semaphores, only this one gets back the permits of a node that dies. */
            @Override
            public void withPermit(String name, int permits, Runnable body) {
                RPermitExpirableSemaphore semaphore = semaphores.computeIfAbsent(name, absent -> {
                    RPermitExpirableSemaphore created = client.getPermitExpirableSemaphore(name);
                    created.trySetPermits(permits);
                    return created;
                });
                try {
                    String permit = semaphore.acquire(15, TimeUnit.SECONDS);
                    body.run();
                    semaphore.release(permit);
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }

            @Override
            public void shared(String name, Runnable body) {
                under(client.getReadWriteLock(name).readLock(), body);
            }

            @Override
            public CompletionStage<?> async(String name, Runnable body) {
                RLock lock = locks.apply(client, name);
                long owner = OWNERS.incrementAndGet();
                return lock.lockAsync(owner).thenRun(body).thenCompose(ran -> lock.unlockAsync(owner));
            }
        };
    }
}
