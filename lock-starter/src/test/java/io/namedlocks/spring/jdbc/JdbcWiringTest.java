package io.namedlocks.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.testservers.PostgresServer;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

class JdbcWiringTest {
    private final PostgresServer server = PostgresServer.shared();
    private final String database = server.createDatabase();

    @Test
    void usesTheApplicationsSettingsButNeitherItsPoolNorABeanOfItsOwn() {
        JdbcApps.on(server, database).run(context -> {
            assertLocksAreIn(context, "named_locks_records");
            assertThat(context).hasSingleBean(DataSource.class);
            assertThat(context.getBean(HikariDataSource.class).isRunning()).isFalse();
        });
        Apps.eventually(() -> connections("true") == 0);
    }

    @Test
    void followsThePoolsSchemaAndDriverPropertiesAndTakesAPrefix() {
        server.execute(database, "CREATE SCHEMA infra");
        JdbcApps.on(server, database)
                .withPropertyValues(
                        "spring.datasource.hikari.schema=infra",
                        "spring.datasource.hikari.data-source-properties.ApplicationName=shop",
                        "named-locks.jdbc.table-prefix=My_")
                .run(context -> {
                    assertLocksAreIn(context, "infra.my_records");
                    Apps.eventually(() -> connections("application_name = 'shop'") == 4);
                });
    }

    @Test
    void followsConnectionDetailsWithOrWithoutADataSource() {
        JdbcConnectionDetails details = new JdbcConnectionDetails() {
            @Override
            public String getUsername() {
                return server.user();
            }

            @Override
            public String getPassword() {
                return "";
            }

            @Override
            public String getJdbcUrl() {
                return server.jdbcUrl(database);
            }
        };
        JdbcApps.on(server, "no_such_database")
                .withBean(JdbcConnectionDetails.class, () -> details)
                .run(context -> assertLocksAreIn(context, "named_locks_records"));
        JdbcApps.withoutDataSource()
                .withBean(JdbcConnectionDetails.class, () -> details)
                .run(context -> assertLocksAreIn(context, "named_locks_records"));
    }

    @Test
    void followsADataSourceThatTheApplicationMadeItself() {
        DataSource plain = new DriverManagerDataSource(server.jdbcUrl(database), server.user(), "");
        JdbcApps.withoutDataSource()
                .withBean(DataSource.class, () -> new TransactionAwareDataSourceProxy(plain))
                .run(context -> assertLocksAreIn(context, "named_locks_records"));
    }

    @Test
    void prefersAMarkedDataSourceAndLeavesTheApplicationsOwnInPlace() {
        JdbcApps.on(server, "postgres", Marked.class)
                .withPropertyValues("locks-url=" + server.jdbcUrl(database))
                .run(context -> {
                    assertLocksAreIn(context, "named_locks_records");
                    assertThat(context.getBean("dataSource", HikariDataSource.class)
                                    .getJdbcUrl())
                            .endsWith("/postgres");
                    assertThat(context.getBean("locksPool", HikariDataSource.class)
                                    .isRunning())
                            .as("a pool would hide a failover")
                            .isFalse();
                });
    }

    @Test
    void prefersAUrlOfItsOwn() {
        JdbcApps.on(server, "postgres")
                .withPropertyValues(
                        "named-locks.jdbc.url=" + server.jdbcUrl(database),
                        "named-locks.jdbc.username=" + server.user())
                .run(context -> assertLocksAreIn(context, "named_locks_records"));
    }

    @Test
    void opensAfterTheApplicationsMigrations() {
        JdbcApps.on(server, database)
                .withConfiguration(AutoConfigurations.of(DataSourceInitializationAutoConfiguration.class))
                .withPropertyValues(
                        "named-locks.jdbc.create-schema=false",
                        "spring.sql.init.mode=always",
                        "spring.sql.init.separator=^^^ END OF SCRIPT ^^^",
                        "spring.sql.init.schema-locations=classpath:io/namedlocks/store/jdbc/schema-postgresql.sql")
                .run(context -> assertLocksAreIn(context, "named_locks_records"));
    }

    @Test
    void failsToStartWithTheCauseAndTheMend() {
        ApplicationContextRunner app = JdbcApps.on(server, database);
        assertRefused(app.withPropertyValues("named-locks.jdbc.create-schema=false"), "schema-postgresql.sql");
        assertRefused(app.withPropertyValues("named-locks.jdbc.table-prefix=a;b"), "named-locks.jdbc.table-prefix");
        assertRefused(app.withPropertyValues("named-locks.jdbc.username=me"), "Set named-locks.jdbc.url too");
        assertRefused(app.withPropertyValues("named-locks.jdbc.url=localhost/db"), "URL for the locks can't be used");
        assertRefused(
                app.withUserConfiguration(Marked.class)
                        .withPropertyValues("locks-url=" + server.jdbcUrl(database), "named-locks.jdbc.url=x"),
                "More than one database");
        assertRefused(JdbcApps.withoutDataSource(), "has no DataSource");
        assertRefused(
                JdbcApps.withoutDataSource().withClassLoader(new FilteredClassLoader(DataSourceBuilder.class)),
                "Add spring-boot-starter-jdbc");
        assertRefused(
                JdbcApps.withoutDataSource()
                        .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class)),
                "does not support H2");
    }

    private static void assertRefused(ApplicationContextRunner app, String message) {
        app.run(context -> assertThat(context.getStartupFailure())
                .hasStackTraceContaining(StoreSetupException.class.getName())
                .extracting(Throwable::getMessage, InstanceOfAssertFactories.STRING)
                .contains(message));
    }

    private void assertLocksAreIn(ApplicationContext context, String table) throws SQLException {
        long rows = context.getBean(NamedLockRegistry.class)
                .request("a")
                .call(lock -> JdbcApps.number(server, database, "SELECT count(*) FROM " + table));
        assertThat(rows).isOne();
    }

    private long connections(String condition) throws SQLException {
        return JdbcApps.number(
                server,
                "postgres",
                "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname = '" + database
                        + "' AND " + condition);
    }

    static class Marked {
        @Bean(defaultCandidate = false)
        @LockDataSource
        HikariDataSource locksPool(@Value("${locks-url}") String url) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setUsername(PostgresServer.shared().user());
            pool.setMaximumPoolSize(4);
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            return pool;
        }
    }
}
