package io.namedlocks.spring.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.LeaderRound;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;

/** The two rolling deploys of docs/migrating.md, with the real ShedLock. The test sets the clock and makes the ticks. */
class MoveFromShedLockTest {
    private static final String EVERY_MINUTE = "0 * * * * *";

    private final SetClock clock = new SetClock();
    private final String namespace = "move-" + UUID.randomUUID();
    private final List<ConfigurableApplicationContext> nodes = new ArrayList<>();
    private final List<Integer> runsByMinute = new ArrayList<>();
    private final EmbeddedDatabase shedLocksDatabase = new EmbeddedDatabaseBuilder()
            .setType(EmbeddedDatabaseType.H2)
            .generateUniqueName(true)
            .build();

    abstract static class Job {
        abstract void tick();
    }

    /** The work, shared by all versions. */
    record Work(Runnable task) {}

    @EnableSchedulerLock(defaultLockAtMostFor = "10m")
    static class WithShedLock {}

    static class Before extends Job {
        private final Work work;

        Before(Work work) {
            this.work = work;
        }

        @Override
        @Scheduled(cron = EVERY_MINUTE)
        @SchedulerLock(name = "digest", lockAtLeastFor = "30s")
        public void tick() {
            work.task().run();
        }
    }

    static class Between extends Job {
        private final Work work;

        Between(Work work) {
            this.work = work;
        }

        @Override
        @Scheduled(cron = EVERY_MINUTE)
        @SchedulerLock(name = "digest", lockAtLeastFor = "30s")
        @LeaderRound(name = "digest")
        public void tick() {
            work.task().run();
        }
    }

    static class After extends Job {
        private final Work work;

        After(Work work) {
            this.work = work;
        }

        @Override
        @Scheduled(cron = EVERY_MINUTE)
        @LeaderRound(name = "digest")
        public void tick() {
            work.task().run();
        }
    }

    @BeforeEach
    void setUpShedLock() {
        ClockProvider.setClock(clock);
        new JdbcTemplate(shedLocksDatabase)
                .execute("CREATE TABLE shedlock (name VARCHAR(64) PRIMARY KEY, lock_until TIMESTAMP(3),"
                        + " locked_at TIMESTAMP(3), locked_by VARCHAR(255))");
    }

    @AfterEach
    void stop() {
        nodes.forEach(ConfigurableApplicationContext::close);
        shedLocksDatabase.shutdown();
        ClockProvider.setClock(Clock.systemUTC());
    }

    @ParameterizedTest
    @MethodSource("io.namedlocks.spring.leaders.LeaderApps#everyStore")
    void twoRollingDeploysRunEveryPeriodExactlyOnce(String store) {
        deploy(store, Before.class);
        deploy(store, Between.class);
        deploy(store, After.class);

        assertThat(runsByMinute).hasSize(27).containsOnly(1);
    }

    @Test
    void swappingTheAnnotationsInOneDeployRunsTwice() {
        deploy(LeaderApps.IN_PROCESS, Before.class);
        deploy(LeaderApps.IN_PROCESS, After.class);

        assertThat(runsByMinute).contains(2);
    }

    /** Replaces three nodes one by one. After each, every node is the first to tick in one minute. */
    private void deploy(String store, Class<? extends Job> version) {
        for (int replaced = 0; replaced < 3; replaced++) {
            nodes.add(start(store, version));
            if (nodes.size() > 3) {
                nodes.remove(0).close();
            }
            for (int first = 0; first < 3; first++) {
                tickOneMinute(first);
            }
        }
    }

    private void tickOneMinute(int first) {
        Instant minute = Instant.parse("2030-01-01T00:00:00Z").plusSeconds(60L * runsByMinute.size());
        runsByMinute.add(0, 0);
        for (int i = 0; i < nodes.size(); i++) {
            clock.set(minute.plusSeconds(5L * i));
            nodes.get((first + i) % nodes.size()).getBean(Job.class).tick();
        }
    }

    private ConfigurableApplicationContext start(String store, Class<? extends Job> version) {
        return LeaderApps.node(store, namespace, beans -> {
            beans.registerBean(TaskScheduler.class, clock::scheduler);
            beans.registerBean(Work.class, () -> new Work(() -> runsByMinute.set(0, runsByMinute.get(0) + 1)));
            beans.register(version);
            if (version != After.class) {
                beans.register(WithShedLock.class);
                beans.registerBean(LockProvider.class, () -> new JdbcTemplateLockProvider(shedLocksDatabase));
            }
        });
    }
}
