package io.namedlocks.spring.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.time.ManualScheduler;
import io.namedlocks.spring.LeaderRound;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** Which calls each kind of schedule lets through. The test moves the node's clock and the store's, and makes the calls. */
class RoundSchedulesTest {
    private final SetClock clock = new SetClock();
    private final ManualScheduler storeClock = new ManualScheduler(Instant.parse("2020-01-01T00:00:00Z"));
    private final MeterRegistry meters = new SimpleMeterRegistry();

    interface Job {
        Optional<String> run();
    }

    static class OneCron implements Job {
        @Override
        @Scheduled(cron = "${cron}", zone = "${zone:}")
        @LeaderRound(name = "${app.name:shop}-job")
        public Optional<String> run() {
            return Optional.of("ran");
        }
    }

    static class TwoCronsAndAStartUpTick implements Job {
        @Override
        @Scheduled(cron = "0 */2 * * * *")
        @Scheduled(cron = "0 */3 * * * *")
        @Scheduled(initialDelay = 0)
        @LeaderRound(name = "job")
        public Optional<String> run() {
            return Optional.of("ran");
        }
    }

    static class CronAndRates implements Job {
        @Override
        @Scheduled(cron = "0 5 * * * *")
        @Scheduled(fixedRate = 9, timeUnit = TimeUnit.MINUTES)
        @Scheduled(fixedRateString = "#{2 * 2}", timeUnit = TimeUnit.MINUTES)
        @LeaderRound(name = "job")
        public Optional<String> run() {
            return Optional.of("ran");
        }
    }

    static class Delayed implements Job {
        @Override
        @Scheduled(fixedDelayString = "${delay}")
        @LeaderRound(name = "job", period = "${period:}")
        public Optional<String> run() {
            return Optional.of("ran");
        }
    }

    static class Unscheduled implements Job {
        @Override
        @LeaderRound(name = "job", period = "${period}")
        public Optional<String> run() {
            return Optional.of("ran");
        }
    }

    private void with(Class<? extends Job> job, List<String> properties, Consumer<Job> test) {
        LeaderApps.runner(job)
                .withPropertyValues(properties.toArray(String[]::new))
                .withBean(TaskScheduler.class, clock::scheduler)
                .withBean(MeterRegistry.class, () -> meters)
                .withBean(
                        NamedLockRegistry.class,
                        () -> new RegistryBuilder().scheduler(storeClock).build())
                .run(context -> test.accept(context.getBean(Job.class)));
    }

    private boolean runsAt(Job job, Instant time) {
        if (time.isAfter(clock.instant())) {
            storeClock.advance(Duration.between(clock.instant(), time));
        }
        clock.set(time);
        return job.run().isPresent();
    }

    /** Calls twice in each of ten minutes, and gives the minute of each run. */
    private List<Long> minutesRun(Job job) {
        Instant start = clock.instant();
        return LongStream.range(0, 20)
                .map(call -> call / 2)
                .filter(minute -> runsAt(job, start.plusSeconds(60 * minute)))
                .boxed()
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 0 9 * * MON-FRI    | America/New_York    | 2030-03-06",
                "0 30 2 * * *         | Europe/Berlin       | 2030-03-28",
                "0 */20 * * * SUN     | Europe/Berlin       | 2030-10-26",
                "0 */20 1-3 * * SUN   | Europe/Berlin       | 2030-03-30",
                "0 15 2 * * *         | Australia/Lord_Howe | 2030-10-03",
                "0 0 0 * * *          | America/Santiago    | 2030-09-04",
                "0 0 0 L * *          | UTC                 | 2030-01-02",
                "0 0 0 29 2 *         | UTC                 | 2030-01-02",
                "@daily               | ''                  | 2030-01-02"
            })
    void eachInstantOfSpringsTriggerRunsOnceWhetherItsTickIsPunctualOrLate(String cron, String zone, String day) {
        CronTrigger trigger = zone.isEmpty() ? new CronTrigger(cron) : new CronTrigger(cron, ZoneId.of(zone));
        SimpleTriggerContext history = new SimpleTriggerContext(clock);
        List<Instant> instants = new ArrayList<>();
        for (Instant last = Instant.parse(day + "T00:00:00Z"); instants.size() < 14; instants.add(last)) {
            history.update(last, last, last);
            last = trigger.nextExecution(history);
        }

        with(OneCron.class, List.of("cron=" + cron, "zone=" + zone), job -> {
            for (int i = 0; i + 1 < instants.size(); i++) {
                Instant instant = instants.get(i);
                Duration tenth = Duration.between(instant, instants.get(i + 1)).dividedBy(10);
                List<Boolean> ran = new ArrayList<>();
                for (int late = i % 2 * 6; late < 10; late++) {
                    ran.add(runsAt(job, instant.plus(tenth.multipliedBy(late))));
                }
                assertThat(ran).as("ticks for %s", instant).startsWith(true).containsOnlyOnce(true);
            }
        });
    }

    @Test
    void thePeriodOfAWeekdayRoundSpansTheWeekendUntilMondaysRoundHasHadItsTime() {
        with(OneCron.class, List.of("cron=0 0 9 * * MON-FRI", "zone=UTC"), job -> {
            List<Long> days = new ArrayList<>();
            for (int day = 3; day <= 8; day++) { // Thursday to Tuesday
                clock.set(Instant.parse("2030-01-0" + day + "T09:00:01Z"));
                days.add((long) meters.get("named.lock.round.period")
                                .tag("name", "shop-job")
                                .gauge()
                                .value()
                        / 86_400);
            }
            assertThat(days).containsExactly(1L, 3L, 3L, 3L, 3L, 1L);
        });
    }

    @Test
    void severalCronsPoolTheirInstants() {
        with(
                TwoCronsAndAStartUpTick.class,
                List.of(),
                job -> assertThat(minutesRun(job)).containsExactly(0L, 2L, 3L, 4L, 6L, 8L, 9L));
    }

    @Test
    void aCronRunsBesideTheShortestOfTheRates() {
        with(CronAndRates.class, List.of(), job -> assertThat(minutesRun(job)).containsExactly(0L, 4L, 5L, 8L));
    }

    @ParameterizedTest
    @CsvSource({"3m", "PT3M", "pt3m", "180000"})
    void aPeriodReadsAsPeopleTypeIt(String period) {
        with(
                Unscheduled.class,
                List.of("period=" + period),
                job -> assertThat(minutesRun(job)).containsExactly(0L, 3L, 6L, 9L));
    }

    @ParameterizedTest
    @CsvSource({"4m,''", "PT4M,''", "240000,''", "1m,4m"})
    void aDelayGivesThePeriodUnlessOneIsSet(String delay, String period) {
        with(
                Delayed.class,
                List.of("delay=" + delay, "period=" + period),
                job -> assertThat(minutesRun(job)).containsExactly(0L, 4L, 8L));
    }

    @Test
    void aDisabledCronStartsAndLetsEveryDirectCallRun() {
        with(OneCron.class, List.of("cron=-"), job -> {
            assertThat(minutesRun(job)).hasSize(20);
            assertThat(meters.find("named.lock.round.period").gauges()).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 30 2 * * * | 1",
                "0 0,30 1-3 * * * | 2",
                "0 30 * * * * | 2",
                "0 0/30 */2 * * * | 4",
                "@hourly | 2"
            })
    void onlyACronWithoutFixedHoursRunsAgainInTheHourThatIsRepeated(String cron, int rounds) {
        Instant twoInTheMorning = Instant.parse("2030-10-27T00:00:00Z");
        with(OneCron.class, List.of("cron=" + cron, "zone=Europe/Berlin"), job -> {
            runsAt(job, twoInTheMorning.minusSeconds(600));
            assertThat(LongStream.range(0, 4).filter(half -> runsAt(job, twoInTheMorning.plusSeconds(1800 * half))))
                    .hasSize(rounds);
        });
    }

    @Test
    void anUnsetCronStartsWhereSchedulingIsOff() {
        with(OneCron.class, List.of(), job -> assertThat(job.run()).isPresent());
    }
}
