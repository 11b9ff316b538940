package io.namedlocks.spring.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import io.namedlocks.testservers.PostgresServer;
import io.r2dbc.spi.ConnectionFactories;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

@Import({SnapshotsTest.Config.class, SnapshotsTest.Service.class})
class SnapshotsTest extends LockedApp {

    private static final PostgresServer SERVER = PostgresServer.shared();
    private static final String DATABASE = SERVER.createDatabase();

    @EnableTransactionManagement
    static class Config {
        @Bean
        JdbcTransactionManager blocking() {
            return new JdbcTransactionManager(new DriverManagerDataSource(SERVER.jdbcUrl(DATABASE), SERVER.user(), ""));
        }

        @Bean
        R2dbcTransactionManager reactive() {
            return new R2dbcTransactionManager(ConnectionFactories.get("r2dbc:postgresql://" + SERVER.user() + "@"
                    + SERVER.host() + ":" + SERVER.port() + "/" + DATABASE));
        }
    }

    static class Service {
        @NamedLock("note")
        Mono<String> locked() {
            return Mono.just("ran");
        }

        @Transactional(transactionManager = "reactive", isolation = Isolation.REPEATABLE_READ)
        Mono<String> repeatableRead(Mono<String> work) {
            return work;
        }

        @Transactional("reactive")
        Mono<String> readCommitted(Mono<String> work) {
            return work;
        }
    }

    @Autowired
    Service service;

    @Test
    void aReactiveTransactionIsRefusedOnceItHasASnapshot(@Autowired R2dbcTransactionManager manager) {
        Mono<Void> read = DatabaseClient.create(manager.getConnectionFactory())
                .sql("select 1")
                .then();

        assertThat(service.repeatableRead(service.locked().then(read).then(service.locked()))
                        .block(Apps.PATIENCE))
                .isEqualTo("ran");
        assertThat(service.readCommitted(read.then(service.locked())).block(Apps.PATIENCE))
                .isEqualTo("ran");
        assertThatThrownBy(() ->
                        service.repeatableRead(read.then(service.locked())).block(Apps.PATIENCE))
                .isInstanceOf(StaleSnapshotException.class)
                .hasMessageContaining("PostgreSQL at REPEATABLE READ");
    }

    @Test
    @Transactional(transactionManager = "blocking", isolation = Isolation.REPEATABLE_READ)
    void aTestsOwnTransactionPassesAndOneOfItsThreadsDoesNot(@Autowired JdbcTransactionManager manager) {
        Runnable readAndLock = () -> {
            new JdbcTemplate(manager.getDataSource()).execute("select 1");
            locks.request(Thread.currentThread().getName()).run(lock -> {});
        };
        TransactionTemplate own = new TransactionTemplate(manager);
        own.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);

        readAndLock.run();
        TestTransaction.end();

        assertThat(CompletableFuture.runAsync(
                        () -> own.executeWithoutResult(status -> readAndLock.run()), task -> new Thread(task).start()))
                .failsWithin(Apps.PATIENCE)
                .withThrowableThat()
                .withCauseInstanceOf(StaleSnapshotException.class);
    }
}
