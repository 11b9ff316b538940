package io.namedlocks.spring.leaders;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.store.redis.RedisLockStore;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.SqlServer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Applications with rounds: alone in memory, or as the nodes of a cluster on any store. */
final class LeaderApps {
    /** The address of a store that only this JVM's nodes can share. */
    static final String IN_PROCESS = "in-process:";

    private LeaderApps() {}

    private static final class Clients {
        static final MemoryServer MEMORY = new MemoryServer(new SystemScheduler("store-clock"));
        static final RedisClient REDIS = RedisClient.create();
    }

    @ImportAutoConfiguration({NamedLocksAutoConfiguration.class})
    static class Starter {}

    static ApplicationContextRunner runner(Class<?>... beans) {
        return Apps.runner(beans);
    }

    /** The address of each kind of store, with its server started. */
    static List<String> everyStore() {
        return Stream.<Supplier<String>>of(
                        () -> IN_PROCESS,
                        () -> RedisServer.shared().uri(),
                        () -> newDatabaseOn(PostgresServer.shared()),
                        () -> newDatabaseOn(MariaDbServer.shared()))
                .parallel()
                .map(Supplier::get)
                .toList();
    }

    private static String newDatabaseOn(SqlServer server) {
        return server.jdbcUrl(server.createDatabase()) + "?user=" + server.user();
    }

    /** Starts a node with the beans that {@code setUp} registers, and waits until the store grants it locks. */
    static AnnotationConfigApplicationContext node(
            String address, String namespace, Consumer<AnnotationConfigApplicationContext> setUp) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of("named-locks.namespace=" + namespace, "named-locks.lease=3s")
                .applyTo(context);
        context.registerBean(LockStore.class, () -> connect(address));
        setUp.accept(context);
        context.register(Starter.class);
        context.refresh();
        context.getBean(NamedLockRegistry.class).request("joined").run(lock -> {});
        return context;
    }

    private static LockStore connect(String address) {
        if (address.startsWith("jdbc:")) {
            return JdbcLockStore.builder(new DriverManagerDataSource(address)).build();
        }
        return address.equals(IN_PROCESS)
                ? Clients.MEMORY.connect()
                : RedisLockStore.of(Clients.REDIS, RedisURI.create(address));
    }
}
