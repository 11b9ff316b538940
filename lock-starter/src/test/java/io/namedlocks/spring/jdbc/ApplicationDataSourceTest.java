package io.namedlocks.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** The store opens connections of its own, and they must lead where the application's do. */
class ApplicationDataSourceTest {
    private final PostgresServer server = PostgresServer.shared();
    private final String database = server.createDatabase();

    @BeforeEach
    void createSchemas() {
        server.execute(database, "CREATE SCHEMA s", "CREATE SCHEMA t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void takesCredentialsFromAPoolThatOverridesThem(boolean byGetPassword) {
        MariaDbServer checking = MariaDbServer.shared();
        String name = checking.createDatabase();
        String user = "iam_" + name;
        for (String host : List.of("localhost", "127.0.0.1")) {
            checking.execute(
                    name, "GRANT ALL ON " + name + ".* TO '" + user + "'@'" + host + "' IDENTIFIED BY 'token'");
        }
        HikariDataSource pool = byGetPassword
                ? new HikariDataSource() {
                    @Override
                    public String getPassword() {
                        return "token";
                    }
                }
                : new HikariDataSource() {
                    @Override
                    public Credentials getCredentials() {
                        return Credentials.of(user, "token");
                    }
                };
        pool.setJdbcUrl(checking.jdbcUrl(name));
        pool.setUsername(user);
        pool.setPassword("expired");
        app(pool)
                .run(context -> assertThat(context.getBean(NamedLockRegistry.class)
                                .request("a")
                                .call(HeldLock::isHeld))
                        .isTrue());
    }

    @Test
    void runsThePoolsInitSqlAfterItsSchemaAsThePoolDoes() throws SQLException {
        try (HikariDataSource pool = pool(database)) {
            pool.setSchema("s");
            pool.setConnectionInitSql("SET search_path TO t");
            try (Connection own = pool.getConnection()) {
                assertThat(own.getSchema()).isEqualTo("t");
            }
            assertLocksAreIn("t", app(pool));
        }
    }

    @Test
    void followsTheSchemaThatAWrapperSets() {
        assertLocksAreIn("s", app(setting(() -> "s")));
    }

    @Test
    void followsTheSchemaOfADataSourceThatIsNotHikari() {
        DriverManagerDataSource plain = new DriverManagerDataSource(server.jdbcUrl(database), server.user(), "");
        plain.setSchema("s");
        assertLocksAreIn("s", app(plain));
    }

    @Test
    void asksWhichTablesAreMeantIfNodesThatIgnoredTheWrapperHaveMadeTheirOwn() {
        assertLocksAreIn("public", app(pool(database)));
        assertRefused(app(setting(() -> "s")), "'s'", "'public'", "table-prefix=public.named_locks_");
        assertLocksAreIn(
                "public",
                app(setting(() -> "s")).withPropertyValues("named-locks.jdbc.table-prefix=public.named_locks_"));
    }

    @Test
    void refusesASchemaThatDependsOnTheThread() {
        Thread starter = Thread.currentThread();
        assertRefused(
                app(setting(() -> Thread.currentThread().equals(starter) ? "s" : "t")),
                "by thread",
                "named-locks.jdbc.url");
    }

    @Test
    void refusesAWrapperThatLeadsToAnotherDatabase() {
        DataSource real = new DriverManagerDataSource(server.jdbcUrl(database), server.user(), "");
        assertRefused(
                app(new DelegatingDataSource(pool("postgres")) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        return real.getConnection();
                    }
                }),
                "another database",
                "named-locks.jdbc.url");
    }

    @Test
    void refusesToChooseAmongARoutersTargets() {
        DataSource router = router(Map.of("now", pool(database), "other", pool("postgres")));
        for (DataSource own : List.of(router, new LazyConnectionDataSourceProxy(router))) {
            assertRefused(app(own), "routes", "@LockDataSource");
        }
        assertLocksAreIn(
                "public",
                app(router)
                        .withPropertyValues(
                                "named-locks.jdbc.url=" + server.jdbcUrl(database),
                                "named-locks.jdbc.username=" + server.user()));
    }

    @Test
    void followsARouterWithOneTarget() {
        try (HikariDataSource only = pool(database)) {
            assertLocksAreIn("public", app(router(Map.of("now", only, "other", only))));
        }
    }

    private HikariDataSource pool(String name) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(server.jdbcUrl(name));
        pool.setUsername(server.user());
        pool.setMaximumPoolSize(1);
        return pool;
    }

    private DataSource setting(Supplier<String> schema) {
        HikariDataSource pool = pool(database);
        class Setting extends DelegatingDataSource implements AutoCloseable {
            Setting() {
                super(pool);
            }

            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                connection.setSchema(schema.get());
                return connection;
            }

            @Override
            public void close() {
                pool.close();
            }
        }
        return new Setting();
    }

    private static DataSource router(Map<Object, Object> targets) {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "now";
            }
        };
        router.setTargetDataSources(targets);
        router.afterPropertiesSet();
        return router;
    }

    private static ApplicationContextRunner app(DataSource own) {
        return JdbcApps.withoutDataSource().withBean(DataSource.class, () -> own);
    }

    private void assertLocksAreIn(String schema, ApplicationContextRunner app) {
        app.run(context -> assertThat(context.getBean(NamedLockRegistry.class)
                        .request("a")
                        .<Long, SQLException>call(lock -> JdbcApps.number(
                                server, database, "SELECT count(*) FROM " + schema + ".named_locks_records")))
                .isOne());
    }

    private static void assertRefused(ApplicationContextRunner app, String... said) {
        app.run(context -> assertThat(context)
                .getFailure()
                .hasStackTraceContaining(StoreSetupException.class.getName())
                .hasMessageContainingAll(said));
    }
}
