package io.namedlocks.spring.leaders;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.leaders.TickingNode.Run;
import io.namedlocks.testservers.JavaProcess;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Spring's own timers, in real time, with a period of a second. All clusters tick through the same 30 periods, and the
 * tests then look at what ran. In each, the nodes' timers are a third of a period apart.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RoundsOnEveryStoreTest {
    private static final long PERIOD = 1000;
    private static final String KILLED = "leader-killed";

    private final Queue<Run> runs = new ConcurrentLinkedQueue<>();
    private final List<String> clusters = new ArrayList<>();
    private final List<TickingNode> nodes = new ArrayList<>();
    private List<Run> runsOfKilled;
    private long from;

    @BeforeAll
    void tickThirtyPeriods() throws InterruptedException {
        List<String> stores = LeaderApps.everyStore();
        List<String> servers = stores.stream()
                .filter(store -> !store.equals(LeaderApps.IN_PROCESS))
                .toList();
        try (JavaProcess leader = JavaProcess.main(TickingNode.class)
                .args(KILLED)
                .args(servers.toArray(String[]::new))
                .start()) {
            for (String store : stores) {
                start(store, "offset-timers", 0, 0, 333, 667);
                start(store, "clock-ahead", 333, 0, 333, 667);
                start(store, "clock-behind", -333, 0, 333, 667);
            }
            List<TickingNode> steady = List.copyOf(nodes);
            servers.forEach(store -> start(store, KILLED, 0, 333, 667));
            leader.awaitLine("ready");

            long zero = (System.currentTimeMillis() / PERIOD + 1) * PERIOD;
            sleepUntil(zero - 100);
            leader.send("");
            steady.forEach(TickingNode::startTicking);
            from = zero + 2 * PERIOD - 100;
            // Its peers join in only now, which makes sure that the process is the last leader of every round.
            sleepUntil(zero + 6 * PERIOD + 600);
            // Killed during a short round, it would rightly keep that round's lock until its lease ends.
            leader.send("");
            leader.awaitLine("resting");
            nodes.forEach(TickingNode::startTicking);
            leader.kill();
            leader.awaitExit();
            runsOfKilled = leader.output()
                    .lines()
                    .filter(line -> line.startsWith(Run.PREFIX))
                    .map(Run::parse)
                    .toList();
            runs.addAll(runsOfKilled);
            sleepUntil(from + 30 * PERIOD + 200);
        } finally {
            List<Thread> closing =
                    nodes.stream().map(node -> new Thread(node::close)).toList();
            closing.forEach(Thread::start);
            for (Thread thread : closing) {
                thread.join();
            }
        }
    }

    /** The first node's clock has the error. */
    private void start(String store, String scenario, long clockError, long... offsets) {
        clusters.add(TickingNode.clusterOf(store, scenario));
        for (int i = 0; i < offsets.length; i++) {
            nodes.add(new TickingNode(store, scenario, offsets[i], i == 0 ? clockError : 0, runs::add));
        }
    }

    private static void sleepUntil(long time) throws InterruptedException {
        Thread.sleep(Math.max(0, time - System.currentTimeMillis()));
    }

    private List<Run> runsOf(String cluster, String job) {
        return runs.stream()
                .filter(run -> run.cluster().equals(cluster) && run.job().equals(job))
                .filter(run -> run.start() >= from && run.start() < from + 30 * PERIOD)
                .sorted(Comparator.comparingLong(Run::start))
                .toList();
    }

    List<String> clusters() {
        return clusters;
    }

    Stream<Arguments> shortJobs() {
        return clusters.stream()
                .flatMap(cluster -> Stream.of("cron", "rate", "delay").map(job -> Arguments.of(cluster, job)));
    }

    @ParameterizedTest
    @MethodSource("shortJobs")
    void aShortJobRunsOnceAPeriod(String cluster, String job) {
        List<Run> ran = runsOf(cluster, job);
        List<Long> gaps = IntStream.range(1, ran.size())
                .mapToObj(i -> ran.get(i).start() - ran.get(i - 1).start())
                .toList();
        System.out.println(cluster + " " + job + ": " + ran.size() + " runs, apart by " + gaps);

        assertThat(ran.size()).as("runs apart by %s", gaps).isBetween(28, 31);
        if (job.equals("cron")) {
            assertThat(ran).map(Run::second).doesNotHaveDuplicates();
        } else {
            assertThat(gaps).allMatch(gap -> gap >= (job.equals("delay") ? PERIOD * 9 / 10 : PERIOD / 2));
        }
        if (cluster.startsWith(KILLED)) {
            assertThat(ran.get(0)).isIn(runsOfKilled);
        }
    }

    @ParameterizedTest
    @MethodSource("clusters")
    void aRoundLongerThanItsPeriodNeverOverlapsItself(String cluster) {
        List<Run> ran = runsOf(cluster, "long");

        assertThat(ran).hasSizeGreaterThan(8);
        for (int i = 1; i < ran.size(); i++) {
            assertThat(ran.get(i).start()).isGreaterThanOrEqualTo(ran.get(i - 1).end());
        }
    }
}
