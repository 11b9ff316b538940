package io.namedlocks.spring.leaders;

import static io.namedlocks.spring.support.Apps.PATIENCE;
import static io.namedlocks.spring.support.Apps.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.Attempt;
import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.test.LockCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** What a call returns, how long its round lasts, and what the meters say of it. */
@SpringJUnitConfig
@ExtendWith(OutputCaptureExtension.class)
@Timeout(120)
class RoundCallsTest {
    @Autowired
    Jobs jobs;

    @Autowired
    LockCluster cluster;

    @Autowired
    MeterRegistry meters;

    @Autowired
    JdbcTemplate jdbc;

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({NamedLocksAutoConfiguration.class})
    @EnableAsync
    @EnableTransactionManagement
    @Import({Jobs.class, SimpleMeterRegistry.class})
    static class App {
        @Bean
        LockCluster cluster() {
            return LockCluster.start();
        }

        @Bean
        NamedLockRegistry locks(LockCluster cluster) {
            return cluster.node("a");
        }

        @Bean
        DataSource database() {
            return new EmbeddedDatabaseBuilder()
                    .setType(EmbeddedDatabaseType.H2)
                    .generateUniqueName(true)
                    .build();
        }

        @Bean
        JdbcTransactionManager transactions(DataSource database) {
            return new JdbcTransactionManager(database);
        }

        @Bean
        JdbcTemplate jdbc(DataSource database) {
            JdbcTemplate jdbc = new JdbcTemplate(database);
            jdbc.execute("CREATE TABLE sent (what VARCHAR(20))");
            return jdbc;
        }
    }

    static class Jobs {
        @LeaderRound(name = "plain", period = "1m")
        public void plain(boolean fail) throws IOException {
            if (fail) {
                throw new IOException("no mail server");
            }
        }

        @LeaderRound(name = "attempt", period = "1m")
        public Attempt<Integer> attempt() {
            return Attempt.of(7);
        }

        @LeaderRound(name = "number", period = "1m")
        public int number() {
            return 7;
        }

        @Transactional
        @LeaderRound(name = "transactional", period = "1m")
        public void transactional(Runnable work) {
            work.run();
        }

        @Async
        @LeaderRound(name = "async", period = "1m")
        public CompletableFuture<Optional<String>> async(Runnable work) {
            work.run();
            return CompletableFuture.completedFuture(Optional.of("ran"));
        }

        @LeaderRound(name = "stage", period = "1m")
        public CompletableFuture<Optional<String>> stage(CompletableFuture<Optional<String>> work) {
            return work;
        }

        @LeaderRound(name = "mono", period = "1m")
        public Mono<String> mono(Mono<String> work) {
            return work;
        }

        @LeaderRound(name = "flux", period = "1m", maxHold = "5m")
        public Flux<Integer> flux(Flux<Integer> work) {
            return work;
        }
    }

    @BeforeEach
    void nextPeriod() {
        cluster.advance(Duration.ofSeconds(61));
    }

    private long count(String name, String outcome) {
        return meters.get("named.lock.round")
                .tags("name", name, "outcome", outcome)
                .timer()
                .count();
    }

    private DefaultRegistry registry() {
        return (DefaultRegistry) cluster.node("a");
    }

    private boolean isRunning(String name) {
        return !registry().admin().queues(LockAdmin.Kind.ROUND, name, "", 1).isEmpty();
    }

    private void lose(String name) {
        registry()
                .engine()
                .table()
                .holders("-round:" + name)
                .forEach(held -> held.hold().evict(held));
    }

    @Test
    void theMetersCountEachOutcomeAndASkipIsSilent(CapturedOutput log) throws IOException {
        assertThatThrownBy(() -> jobs.plain(true)).isInstanceOf(IOException.class);
        assertThat(meters.get("named.lock.round.last.success")
                        .tag("name", "plain")
                        .gauge()
                        .value())
                .isZero();
        int logged = log.length();
        jobs.plain(true);
        assertThat(log).hasSize(logged);
        nextPeriod();
        cluster.storeDown();
        assertThatThrownBy(() -> jobs.plain(true)).isInstanceOf(LockStoreException.class);
        cluster.storeUp();
        long before = cluster.now().getEpochSecond();
        jobs.plain(false);

        assertThat(count("plain", "failure")).isOne();
        assertThat(count("plain", "error")).isOne();
        assertThat(count("plain", "success")).isOne();
        assertThat(meters.get("named.lock.skipped")
                        .tag("name", "plain")
                        .counter()
                        .count())
                .isOne();
        assertThat(meters.get("named.lock.round.period")
                        .tag("name", "plain")
                        .gauge()
                        .value())
                .isEqualTo(60);
        assertThat(meters.get("named.lock.round.last.success")
                        .tag("name", "plain")
                        .gauge()
                        .value())
                .isBetween(before - 1.0, cluster.now().getEpochSecond() + 1.0);
    }

    @Test
    void aSkippedCallNeverMakesUpAResult() {
        assertThat(jobs.attempt()).isEqualTo(Attempt.of(7));
        assertThat(jobs.attempt().skipped()).isTrue();
        assertThat(jobs.number()).isEqualTo(7);
        assertThatThrownBy(jobs::number)
                .isInstanceOf(LockUnavailableException.class)
                .hasMessageContaining("'number'");
    }

    @Test
    void theRoundOutlastsItsCommitAfterWhichALossIsHarmless() {
        AtomicBoolean runningAfterCommit = new AtomicBoolean();

        jobs.transactional(
                () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCommit() {
                        runningAfterCommit.set(isRunning("transactional"));
                        lose("transactional");
                    }
                }));

        assertThat(runningAfterCommit).isTrue();
    }

    @Test
    void aRoundThatIsLostBeforeItsCommitRollsBack() {
        assertThatThrownBy(() -> jobs.transactional(() -> {
                    jdbc.update("INSERT INTO sent VALUES ('digest')");
                    lose("transactional");
                }))
                .isInstanceOf(LockLostException.class);

        assertThat(jdbc.queryForList("SELECT * FROM sent")).isEmpty();
    }

    @Test
    void anAsyncRoundIsHeldOnTheThreadThatDoesTheWork() {
        CompletableFuture<Void> finished = new CompletableFuture<>();
        CompletableFuture<Boolean> begun = new CompletableFuture<>();
        CompletableFuture<Optional<String>> first = jobs.async(() -> {
            begun.complete(true);
            finished.join();
        });
        begun.join();
        nextPeriod();

        assertThat(jobs.async(() -> {}).join()).isEmpty();
        finished.complete(null);
        assertThat(first.join()).contains("ran");
    }

    @Test
    void aStageKeepsItsRoundUntilItCompletesAndItsFailureCounts() {
        CompletableFuture<Optional<String>> work = new CompletableFuture<>();
        CompletableFuture<Optional<String>> first = jobs.stage(work);
        eventually(() -> work.getNumberOfDependents() > 0);
        nextPeriod();
        assertThat(jobs.stage(CompletableFuture.completedFuture(Optional.of("ran")))
                        .join())
                .isEmpty();

        IOException failure = new IOException("no mail server");
        work.completeExceptionally(failure);

        assertThatThrownBy(first::join).cause().isSameAs(failure);
        assertThat(isRunning("stage")).isFalse();
        assertThat(count("stage", "failure")).isOne();
    }

    @Test
    void eachSubscriptionIsACall() {
        Mono<String> round = jobs.mono(Mono.deferContextual(context -> Mono.just(context.<String>get("user"))))
                .contextWrite(context -> context.put("user", "alice"));

        assertThat(round.block(PATIENCE)).isEqualTo("alice");
        assertThat(round.blockOptional(PATIENCE)).isEmpty();
        nextPeriod();
        assertThat(round.block(PATIENCE)).isEqualTo("alice");
    }

    @Test
    void cancellingASubscriptionEndsItsRound() {
        Sinks.One<String> work = Sinks.one();
        long failures = count("mono", "failure");
        Disposable subscription = jobs.mono(work.asMono()).subscribe();
        eventually(() -> work.currentSubscriberCount() == 1);

        subscription.dispose();

        eventually(() -> count("mono", "failure") == failures + 1);
        assertThat(work.currentSubscriberCount()).isZero();
        assertThat(isRunning("mono")).isFalse();
    }

    @Test
    void aFluxPastItsMaxHoldIsCancelledAndFails() {
        assertThat(jobs.flux(Flux.just(1, 2, 3)).collectList().block(PATIENCE)).containsExactly(1, 2, 3);
        nextPeriod();
        Sinks.Many<Integer> work = Sinks.many().multicast().directBestEffort();
        CompletableFuture<Void> ended = jobs.flux(work.asFlux()).then().toFuture();
        eventually(() -> work.currentSubscriberCount() == 1);

        cluster.advance(Duration.ofMinutes(6));

        assertThatThrownBy(ended::join).hasCauseInstanceOf(LockLostException.class);
        assertThat(work.currentSubscriberCount()).isZero();
    }
}
