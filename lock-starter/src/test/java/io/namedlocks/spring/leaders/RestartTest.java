package io.namedlocks.spring.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.leaders.Rounds;
import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.support.Apps;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import reactor.core.publisher.Mono;

/** A node starts nine hours into a period of ten. The test moves the store's clock, and is the scheduler. */
class RestartTest {

    private static final Duration PERIOD = Duration.ofHours(10);
    private static final AtomicInteger RUNS = new AtomicInteger();

    @EnableScheduling
    static class Delay {
        @Scheduled(fixedDelayString = "10h")
        @LeaderRound(name = "job")
        public void job() {
            RUNS.incrementAndGet();
        }
    }

    @EnableScheduling
    static class ReactiveRate {
        @Scheduled(fixedRateString = "10h")
        @LeaderRound(name = "job")
        public Mono<Integer> job() {
            return Mono.fromSupplier(RUNS::incrementAndGet);
        }
    }

    @SuppressWarnings("serial") // never serialized
    static final class OneOffs extends ThreadPoolTaskScheduler {
        final transient CompletableFuture<Map.Entry<Runnable, Duration>> first = new CompletableFuture<>();

        @Override
        public ScheduledFuture<?> schedule(Runnable task, Instant time) {
            first.complete(Map.entry(task, Duration.between(Instant.now(), time)));
            return super.schedule(() -> {}, Instant.now());
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Delay.class, ReactiveRate.class})
    void theNextRoundComesWhenItIsDueAndNotAPeriodAfterTheStart(Class<?> job) {
        RUNS.set(0);
        ManualScheduler clock = new ManualScheduler(Instant.parse("2030-01-01T00:00:00Z"));
        DefaultRegistry locks = new RegistryBuilder().scheduler(clock).build();
        Rounds beforeTheRestart = new Rounds(locks.engine(), locks.records(), same -> same);
        beforeTheRestart.round("job").withFixedDelay(PERIOD).runIfDue(lock -> {});
        clock.advance(Duration.ofHours(9));
        OneOffs scheduler = new OneOffs();

        Apps.runner(job)
                .withBean(NamedLockRegistry.class, () -> locks)
                .withBean(TaskScheduler.class, () -> scheduler)
                .run(context -> {
                    var tick = scheduler.first.get(30, TimeUnit.SECONDS);
                    assertThat(tick.getValue()).isBetween(Duration.ofHours(1), Duration.ofMinutes(91));
                    assertThat(RUNS).hasValue(0);
                    clock.advance(tick.getValue());
                    tick.getKey().run();
                    Apps.eventually(() -> RUNS.get() == 1);
                });
    }
}
