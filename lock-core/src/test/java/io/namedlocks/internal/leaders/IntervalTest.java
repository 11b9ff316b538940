package io.namedlocks.internal.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.Round;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.time.ManualScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Timers on a clock that the test moves. Each {@link Round} of the one name stands for a node. Times are milliseconds. */
class IntervalTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Interval RATE = Interval.fixedRate(SECOND);

    private final ManualScheduler clock = new ManualScheduler(Instant.parse("2030-01-01T00:00:00Z"));
    private final DefaultRegistry registry =
            new RegistryBuilder().scheduler(clock).build();
    private final List<Long> starts = new ArrayList<>();

    private record Tick(long time, Round node) {}

    @AfterEach
    void close() {
        registry.close();
    }

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    private Round node(Interval interval) {
        return new DefaultRound(
                new Rounds(registry.engine(), registry.records(), same -> same),
                "job",
                new Schedule(null, interval),
                registry.request("job"),
                null);
    }

    private long now() {
        return clock.nanoTime() / 1_000_000;
    }

    private boolean call(Round node, long time, long work) {
        clock.advance(Duration.ofMillis(Math.max(0, time - now())));
        return !node.callIfDue(lock -> {
                    starts.add(now());
                    clock.advance(Duration.ofMillis(work));
                    return true;
                })
                .skipped();
    }

    private List<Long> gaps() {
        return IntStream.range(1, starts.size())
                .mapToObj(i -> starts.get(i) - starts.get(i - 1))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void oneNodeSkipsNoneOfItsRoundsThroughJitter(int seed) {
        Random random = new Random(seed);
        Round node = node(RATE);

        for (int i = 0; i < 200; i++) {
            call(node, i * 1000L + random.nextInt(i == 0 ? 250 : 400), 5);
        }

        assertThat(starts).hasSize(200);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void threeJitteryTimersRunOnceAPeriodAlsoWhenTheLastRunnerDies(int seed) {
        Random random = new Random(seed);
        PriorityQueue<Tick> ticks = new PriorityQueue<>(Comparator.comparingLong(Tick::time));
        for (int n = 0; n < 3; n++) {
            Round node = node(RATE);
            long offset = random.nextInt(seed % 2 == 0 ? 900 : 20);
            LongStream.range(0, 30).forEach(i -> ticks.add(new Tick(i * 1000 + offset + random.nextInt(100), node)));
        }

        while (!ticks.isEmpty()) {
            Tick tick = ticks.remove();
            if (call(tick.node(), tick.time(), 5) && starts.size() == 15) {
                ticks.removeIf(later -> later.node() == tick.node());
            }
        }

        assertThat(starts).hasSizeBetween(28, 30);
        assertThat(gaps()).allMatch(gap -> gap >= 890);
    }

    @Test
    void theBurstWithWhichATimerCatchesUpRunsOnce() {
        Round node = node(RATE);

        LongStream.of(0, 5100, 5100, 5100, 5100, 5100, 6000, 7000).forEach(time -> call(node, time, 0));

        assertThat(starts).containsExactly(0L, 5100L, 6000L, 7000L);
    }

    @Test
    void slackNeverAddsUpToAnExtraRound() {
        Round node = node(RATE);

        LongStream.range(0, 125).forEach(i -> call(node, i * 800, 0));

        assertThat(starts).hasSizeLessThanOrEqualTo(100);
    }

    @Test
    void aCallerThatTriesAllTheTimeGetsAFullPeriodBetweenRounds() {
        Round node = node(Interval.atMostEvery(SECOND));

        LongStream.range(0, 3000).forEach(i -> call(node, i * 2, 0));

        assertThat(starts).containsExactly(0L, 1000L, 2000L, 3000L, 4000L, 5000L);
    }

    @Test
    void aFixedDelayCountsFromTheEndOfTheLastRoundOnAnyNode() {
        Round first = node(Interval.fixedDelay(SECOND));
        Round second = node(Interval.fixedDelay(SECOND));

        call(first, 0, 2500);
        call(second, 3400, 10);
        call(first, 3500, 10);
        call(second, 4510, 10);

        assertThat(starts).containsExactly(0L, 3500L, 4510L);
    }

    @Test
    void aShorterPeriodTakesEffectAtOnce() {
        call(node(Interval.fixedRate(Duration.ofDays(1))), 0, 0);

        assertThat(call(node(RATE), 1000, 0)).isTrue();
    }

    @Test
    void theRecordOutlastsTheLongestRoundButNotItsUse() {
        call(node(Interval.fixedDelay(SECOND)), 0, 600_000);
        assertThat(call(node(Interval.fixedDelay(SECOND)), 600_500, 0)).isFalse();

        clock.advance(Duration.ofSeconds(63));

        assertThat(registry.records().scan("", "", 10).join().records()).isEmpty();
    }
}
