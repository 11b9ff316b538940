package io.namedlocks.benchmarks;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.Ports;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.SqlServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Where the locks of a suite without peers live.
 *
 * @param properties gives the settings of an application that locks there
 */
record Site(String name, Supplier<List<String>> properties) {
    static List<Site> all() {
        return List.of(
                new Site("memory", () -> List.of("named-locks.store=memory")),
                new Site("Redis", () -> onRedis(RedisServer.shared().port())),
                new Site("PostgreSQL", () -> onSql(PostgresServer.shared())),
                new Site("MariaDB", () -> onSql(MariaDbServer.shared())));
    }

    private static List<String> onSql(SqlServer server) {
        return List.of(
                "named-locks.store=jdbc",
                "named-locks.namespace=benchmarks",
                "spring.datasource.url=" + server.jdbcUrl(server.createDatabase()),
                "spring.datasource.username=" + server.user());
    }

    private static List<String> onRedis(int port) {
        return List.of(
                "named-locks.store=redis",
                "named-locks.namespace=benchmarks",
                "spring.data.redis.host=" + Ports.HOST,
                "spring.data.redis.port=" + port);
    }

    ConfigurableApplicationContext start(Class<?>... beans) {
        return Applications.of(beans)
                .properties(properties.get().toArray(String[]::new))
                .properties(
                        "spring.jmx.enabled=true",
                        "management.endpoints.jmx.exposure.include=namedlocks",
                        "named-locks.slow-hold=1h")
                .run();
    }

    /** Takes {@code count} names and keeps them. */
    static List<HeldLock> hold(NamedLockRegistry locks, String prefix, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> locks.request(prefix + i).waitForever().acquireAsync())
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    static void release(List<HeldLock> held) {
        held.stream()
                .map(lock -> lock.closeAsync().toCompletableFuture())
                .toList()
                .forEach(CompletableFuture::join);
    }
}
