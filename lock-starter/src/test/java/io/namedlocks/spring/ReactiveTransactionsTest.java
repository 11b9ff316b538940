package io.namedlocks.spring;

import static io.namedlocks.spring.support.Apps.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

@Import({ReactiveTransactionsTest.Config.class, ReactiveTransactionsTest.Writer.class})
class ReactiveTransactionsTest extends LockedApp {
    @EnableTransactionManagement
    static class Config {
        @Bean
        ConnectionFactory connections() {
            return ConnectionFactories.get("r2dbc:h2:mem:///" + UUID.randomUUID() + "?options=DB_CLOSE_DELAY=-1");
        }

        @Bean
        DatabaseClient database(ConnectionFactory connections) {
            DatabaseClient database = DatabaseClient.create(connections);
            database.sql("create table note(text varchar(50))").then().block(PATIENCE);
            return database;
        }

        @Bean
        R2dbcTransactionManager transactionManager(ConnectionFactory connections) {
            return new R2dbcTransactionManager(connections);
        }

        @Bean
        TransactionalOperator operator(R2dbcTransactionManager manager) {
            return TransactionalOperator.create(manager);
        }
    }

    static class Writer {
        @Autowired
        DatabaseClient database;

        @NamedLock("note")
        @Transactional
        Mono<String> write(Mono<?> andThen) {
            return insert().then(andThen).thenReturn("written");
        }

        @NamedLock(name = "note", interruptOnLoss = false)
        <T> Mono<T> uncut(Mono<T> work) {
            return work;
        }

        @NamedLock("note")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        Mono<Void> writeApart() {
            return insert();
        }

        @LeaderRound(name = "round", period = "1ms")
        @Transactional
        Mono<Void> round(Mono<?> andThen) {
            return insert().then(andThen).then();
        }

        @Transactional
        <T> Mono<T> inTransaction(Mono<T> work) {
            return work;
        }

        @Transactional(propagation = Propagation.REQUIRES_NEW)
        <T> Mono<T> apart(Mono<T> work) {
            return work;
        }

        Mono<Void> insert() {
            return database.sql("insert into note values ('x')").then();
        }
    }

    @Autowired
    Writer writer;

    @Autowired
    DatabaseClient database;

    private final Mono<Void> steal = Mono.fromRunnable(() -> Apps.steal(locks, "note"));

    @BeforeEach
    void empty() {
        database.sql("delete from note").then().block(PATIENCE);
    }

    private long rows() {
        return database.sql("select count(*) from note")
                .mapValue(Long.class)
                .one()
                .block(PATIENCE);
    }

    private Mono<String> write() {
        return writer.write(Mono.empty());
    }

    /** Runs between the check for loss and the commit. */
    private static Mono<Void> duringCommit(Mono<?> action) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .doOnNext(manager -> manager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> beforeCompletion() {
                        return action.then();
                    }
                }))
                .then();
    }

    private static void fails(Mono<?> call, Class<? extends Throwable> failure) {
        StepVerifier.create(call).expectError(failure).verify(PATIENCE);
    }

    @Test
    void theLockOutlastsACommitEvenIfTheSubscriberCancels() {
        assertOutlastsACancelledCommit(writer::write);
    }

    private void assertOutlastsACancelledCommit(Function<Mono<?>, Mono<?>> writeAndThen) {
        Sinks.Empty<Void> commit = Sinks.empty();
        Disposable call = writeAndThen.apply(duringCommit(commit.asMono())).subscribe();
        Apps.eventually(() -> commit.currentSubscriberCount() == 1);
        call.dispose();
        assertThat(held()).containsExactly("note");
        commit.tryEmitEmpty();
        Apps.awaitIdle(locks);
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void aLossBeforeTheCommitRollsBack() {
        fails(writer.write(steal), LockLostException.class);
        fails(writer.uncut(writer.inTransaction(writer.insert().then(steal))), LockLostException.class);
        fails(writer.inTransaction(write().then(steal)), LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void aLossRollsBackAnOperatorsTransaction(@Autowired TransactionalOperator operator) {
        fails(writer.uncut(operator.transactional(writer.insert().then(steal))), LockLostException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void theLockOutlastsAnOperatorsCommitEvenIfTheSubscriberCancels(@Autowired TransactionalOperator operator) {
        assertOutlastsACancelledCommit(
                step -> writer.uncut(operator.transactional(writer.insert().then(step))));
    }

    @Test
    void aMethodThatHasCommittedCompletesNormally() {
        Mono<?> loseAndHearOfIt = Mono.deferContextual(context ->
                steal.then(Mono.fromCompletionStage(context.get(HeldLock.class).lost())));
        assertThat(writer.write(duringCommit(loseAndHearOfIt)).block(PATIENCE)).isEqualTo("written");
        assertThat(rows()).isEqualTo(1);
    }

    @Test
    void theSubscribersTransactionKeepsTheLockAndJoinsIt() {
        List<String> kept = writer.inTransaction(write().then(write()).then(Mono.fromSupplier(this::held)))
                .block(PATIENCE);
        assertThat(kept).containsExactly("note");
        assertThat(held()).isEmpty();
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void branchesOfOneTransactionTakeTurns() {
        int[] count = {0};
        Mono<Integer> increment = writer.uncut(Mono.fromSupplier(() -> count[0])
                .delayElement(Duration.ofMillis(1))
                .map(before -> count[0] = before + 1));
        writer.inTransaction(Flux.range(0, 20).flatMap(i -> increment).then()).block(PATIENCE);
        assertThat(count[0]).isEqualTo(20);
    }

    @Test
    void aChildThatSuspendsTheKeeperIsADeadlock() {
        fails(writer.inTransaction(write().then(writer.apart(write()))), DeadlockException.class);
        fails(writer.inTransaction(write().then(writer.writeApart())), DeadlockException.class);
        assertThat(rows()).isZero();
    }

    @Test
    void aLockedRequiresNewMethodCanBeCalledAgainFromOneTransaction() {
        assertThat(writer.inTransaction(
                                writer.writeApart().then(writer.writeApart()).then(Mono.fromSupplier(this::held)))
                        .block(PATIENCE))
                .isEmpty();
        assertThat(rows()).isEqualTo(2);
    }

    @Test
    void cancellingTheSubscribersTransactionReleasesWhatItKept() {
        CompletableFuture<String> written = new CompletableFuture<>();
        Disposable call = writer.inTransaction(
                        write().doOnNext(written::complete).then(Mono.never()))
                .subscribe();
        written.join();
        assertThat(held()).containsExactly("note");
        call.dispose();
        Apps.awaitIdle(locks);
        assertThat(rows()).isZero();
    }

    @Test
    void aRoundThatIsLostAtItsEndDoesNotCommit() {
        LockAdmin admin = locks.spi().admin();
        Mono<Void> evict = Mono.fromRunnable(() -> admin.evict(
                LockAdmin.Kind.ROUND,
                "round",
                admin.queues(LockAdmin.Kind.ROUND, "", "", 1)
                        .get(0)
                        .held()
                        .get(0)
                        .token()));

        fails(writer.round(evict), LockLostException.class);

        assertThat(rows()).isZero();
    }
}
