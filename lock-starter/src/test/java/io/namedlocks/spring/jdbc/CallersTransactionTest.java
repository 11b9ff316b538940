package io.namedlocks.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The store and the application share a database, and nothing else. */
class CallersTransactionTest {
    static Stream<Arguments> servers() {
        return Stream.of(Arguments.of(PostgresServer.shared()), Arguments.of(MariaDbServer.shared()));
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("servers")
    void fiftyTransactionsOnAPoolOfTwoAllGetOneLock(SqlServer server) {
        String database = databaseWithCounter(server);
        JdbcApps.on(server, database)
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=2")
                .run(context -> {
                    App app = new App(context);
                    Callable<Integer> increment = () -> app.transactions.execute(status -> app.locks
                            .request("counter")
                            .call(lock -> app.sql.update(
                                    "UPDATE counter SET n = ? + 1",
                                    app.sql.queryForObject("SELECT n FROM counter", Integer.class))));
                    ExecutorService threads = Executors.newFixedThreadPool(50);
                    try {
                        for (Future<Integer> updated : threads.invokeAll(Collections.nCopies(50, increment))) {
                            assertThat(updated.get()).isOne();
                        }
                    } finally {
                        threads.shutdown();
                    }
                    assertThat(JdbcApps.number(server, database, "SELECT n FROM counter"))
                            .isEqualTo(50);
                });
    }

    @ParameterizedTest(autoCloseArguments = false)
    @MethodSource("servers")
    void aLockNeitherCommitsTheCallersWorkNorIsRolledBackWithIt(SqlServer server) {
        String database = databaseWithCounter(server);
        JdbcApps.on(server, database).run(context -> {
            App app = new App(context);
            HeldLock before = Apps.occupy(app.locks, "released inside");

            HeldLock taken = app.transactions.execute(status -> {
                app.sql.update("UPDATE counter SET n = 1");
                before.close();
                HeldLock lock = app.locks.request("taken inside").staleReadsOk().acquire();
                lock.detach();
                status.setRollbackOnly();
                return lock;
            });

            assertThat(taken.isHeld()).isTrue();
            assertThat(Apps.held(app.locks)).containsExactly("taken inside");
            assertThat(JdbcApps.number(server, database, "SELECT count(*) FROM named_locks_records"))
                    .isOne();
            assertThat(JdbcApps.number(server, database, "SELECT n FROM counter"))
                    .isZero();
        });
    }

    private static String databaseWithCounter(SqlServer server) {
        String database = server.createDatabase();
        server.execute(database, "CREATE TABLE counter (n INT)", "INSERT INTO counter VALUES (0)");
        return database;
    }

    private record App(NamedLockRegistry locks, JdbcTemplate sql, TransactionTemplate transactions) {
        App(ApplicationContext context) {
            this(
                    context.getBean(NamedLockRegistry.class),
                    new JdbcTemplate(context.getBean(DataSource.class)),
                    new TransactionTemplate(new JdbcTransactionManager(context.getBean(DataSource.class))));
        }
    }
}
