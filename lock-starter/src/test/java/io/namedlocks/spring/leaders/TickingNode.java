package io.namedlocks.spring.leaders;

import io.namedlocks.spring.LeaderRound;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** A node with a round a second for each kind of schedule. It reports each run, and can be a process of its own. */
final class TickingNode implements AutoCloseable {
    private final OffsetScheduler scheduler;
    private final ConfigurableApplicationContext context;

    /** Times are epoch milliseconds; {@code second} is the one that the node's own clock showed at the start. */
    record Run(String cluster, String job, long start, long end, long second) {
        static final String PREFIX = "ran ";

        static Run parse(String line) {
            String[] words = line.split(" ", -1);
            return new Run(
                    words[1], words[2], Long.parseLong(words[3]), Long.parseLong(words[4]), Long.parseLong(words[5]));
        }

        String line() {
            return PREFIX + cluster + " " + job + " " + start + " " + end + " " + second;
        }
    }

    @EnableScheduling
    static class Jobs {
        private final String cluster;
        private final Clock clock;
        private final Consumer<Run> report;

        Jobs(String cluster, Clock clock, Consumer<Run> report) {
            this.cluster = cluster;
            this.clock = clock;
            this.report = report;
        }

        @Scheduled(cron = "* * * * * *")
        @LeaderRound(name = "cron")
        public void cron() throws InterruptedException {
            work("cron", 5);
        }

        @Scheduled(fixedRate = 1000)
        @LeaderRound(name = "rate")
        public void rate() throws InterruptedException {
            work("rate", 5);
        }

        @Scheduled(fixedDelayString = "${delay:1s}")
        @LeaderRound(name = "delay")
        public void delay() throws InterruptedException {
            work("delay", 5);
        }

        @Scheduled(fixedRate = 1000)
        @LeaderRound(name = "long")
        public void longerThanItsPeriod() throws InterruptedException {
            work("long", 1700);
        }

        private void work(String job, long millis) throws InterruptedException {
            long start = System.currentTimeMillis();
            long second = clock.instant().getEpochSecond();
            Thread.sleep(millis);
            report.accept(new Run(cluster, job, start, System.currentTimeMillis(), second));
        }
    }

    TickingNode(String address, String scenario, long offset, long clockError, Consumer<Run> report) {
        scheduler = new OffsetScheduler(Duration.ofMillis(offset), Duration.ofMillis(clockError));
        context = LeaderApps.node(address, scenario, beans -> {
            beans.registerBean(OffsetScheduler.class, () -> scheduler);
            beans.registerBean(Jobs.class, () -> new Jobs(clusterOf(address, scenario), scheduler.getClock(), report));
        });
    }

    static String clusterOf(String address, String scenario) {
        return scenario + "@" + address;
    }

    void startTicking() {
        scheduler.open();
    }

    @Override
    public void close() {
        context.close();
    }

    /** Takes a scenario and the addresses of stores. Starts ticking at the first line of input, rests at the second, and ends with the input. */
    public static void main(String[] args) throws IOException, InterruptedException {
        List<TickingNode> nodes = Stream.of(args)
                .skip(1)
                .map(address -> new TickingNode(address, args[0], 0, 0, run -> System.out.println(run.line())))
                .toList();
        System.out.println("ready");
        if (System.in.read() >= 0) {
            nodes.forEach(TickingNode::startTicking);
        }
        while (System.in.read() >= 0) {
            for (TickingNode node : nodes) {
                node.scheduler.restBut("longerThanItsPeriod");
            }
            System.out.println("resting");
        }
        nodes.forEach(TickingNode::close);
    }
}
