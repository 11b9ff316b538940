package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.zaxxer.hikari.HikariDataSource;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.autoconfigure.RedisLockStoreAutoConfiguration;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The two rolling deploys of docs/migrating.md, with the real libraries and servers. The balance is a row in PostgreSQL. */
@Timeout(120)
class MoveFromOtherLocksTest {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final String namespace = "move-" + UUID.randomUUID();
    private final PostgresServer postgres = PostgresServer.shared();
    private final DataSource database =
            new DriverManagerDataSource(postgres.jdbcUrl(postgres.createDatabase()), postgres.user(), "");
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate jdbc = new JdbcTemplate(pool);
    private volatile Runnable betweenReadAndWrite = Thread::yield;

    enum Library {
        REDISSON,
        INTEGRATION_ON_REDIS,
        INTEGRATION_ON_JDBC
    }

    interface OldLocks {
        Lock get(String name);
    }

    interface Accounts {
        void add(long id, long cents);
    }

    abstract static class Version {
        @Autowired
        OldLocks oldLocks;

        @Autowired
        Accounts accounts;

        abstract void deposit(long id, long cents);
    }

    static class Before extends Version {
        @Override
        public void deposit(long id, long cents) {
            Lock old = oldLocks.get("account:" + id);
            old.lock();
            try {
                accounts.add(id, cents);
            } finally {
                old.unlock();
            }
        }
    }

    static class Between extends Version {
        @Override
        @NamedLock("account:#{#id}")
        public void deposit(long id, long cents) {
            Lock old = oldLocks.get("account:" + id); // redisson.getLock(…), or lockRegistry.obtain(…)
            old.lock();
            try {
                accounts.add(id, cents);
            } finally {
                old.unlock();
            }
        }
    }

    static class After extends Version {
        @Override
        @NamedLock("account:#{#id}")
        public void deposit(long id, long cents) {
            accounts.add(id, cents);
        }
    }

    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        RedisLockStoreAutoConfiguration.class,
        NamedLocksAutoConfiguration.class
    })
    static class Starter {}

    @BeforeEach
    void createTables() {
        pool.setDataSource(database);
        pool.setMinimumIdle(1);
        opened.push(pool);
        new ResourceDatabasePopulator(
                        new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql"))
                .execute(pool);
        jdbc.execute("CREATE TABLE account AS SELECT 1 AS id, 0 AS cents");
    }

    @AfterEach
    void stop() throws Exception {
        threads.shutdownNow();
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theTwoDeploysLoseNoUpdateAndADirectSwapDoes(Library library) {
        Version before = node(library, Before.class);
        Version between = node(library, Between.class);
        Version after = node(library, After.class);

        depositTogether(before, between);
        assertThat(balance()).as("during the first deploy").isEqualTo(60);
        depositTogether(between, after);
        assertThat(balance()).as("during the second deploy").isEqualTo(120);

        betweenReadAndWrite = () -> {
            betweenReadAndWrite = () -> {};
            CompletableFuture.runAsync(() -> after.deposit(1, 1), threads).join();
        };
        before.deposit(1, 1);
        assertThat(balance()).as("after two deposits during a direct swap").isEqualTo(121);
    }

    /** Makes 60 deposits, from two threads on each node. */
    private void depositTogether(Version one, Version other) {
        Stream.of(one, other, one, other)
                .map(node -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 15).forEach(i -> node.deposit(1, 1)), threads))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private long balance() {
        return jdbc.queryForObject("SELECT cents FROM account", Long.class);
    }

    private Version node(Library library, Class<? extends Version> version) {
        OldLocks oldLocks = version == After.class ? name -> fail("The old library is gone") : connect(library);
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        opened.push(context);
        context.registerBean(OldLocks.class, () -> oldLocks);
        context.registerBean(Accounts.class, () -> (id, cents) -> {
            long balance = balance();
            betweenReadAndWrite.run();
            jdbc.update("UPDATE account SET cents = ? WHERE id = ?", balance + cents, id);
        });
        context.register(version);
        if (version != Before.class) {
            TestPropertyValues.of("named-locks.namespace=" + namespace).applyTo(context);
            context.register(Starter.class);
            if (library == Library.INTEGRATION_ON_JDBC) {
                context.registerBean(
                        LockStore.class, () -> JdbcLockStore.builder(database).build());
            } else {
                TestPropertyValues.of(
                                "named-locks.store=redis",
                                "named-locks.lease=3s",
                                "named-locks.redis.url=" + RedisServer.shared().uri())
                        .applyTo(context);
            }
        }
        context.refresh();
        return context.getBean(Version.class);
    }

    private OldLocks connect(Library library) {
        return switch (library) {
            case REDISSON -> {
                Config config = new Config();
                config.useSingleServer().setAddress(RedisServer.shared().uri()).setConnectionMinimumIdleSize(1);
                RedissonClient redisson = Redisson.create(config);
                opened.push(redisson::shutdown);
                yield redisson::getLock;
            }
            case INTEGRATION_ON_REDIS -> {
                RedisServer redis = RedisServer.shared();
                LettuceConnectionFactory connections = new LettuceConnectionFactory(redis.host(), redis.port());
                connections.start();
                opened.push(connections::destroy);
                RedisLockRegistry registry = new RedisLockRegistry(connections, namespace);
                opened.push(registry::destroy);
                yield registry::obtain;
            }
            case INTEGRATION_ON_JDBC -> {
                DefaultLockRepository repository = new DefaultLockRepository(pool);
                repository.setTransactionManager(new JdbcTransactionManager(pool));
                repository.afterPropertiesSet();
                repository.afterSingletonsInstantiated();
                yield new JdbcLockRegistry(repository)::obtain;
            }
        };
    }
}
