package io.namedlocks.benchmarks;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Runs each load on one server. The contenders take turns for five rounds, and each is reported by its median. */
final class StoreSuite {

    static final Duration FIRST_WARM_UP = Duration.ofSeconds(Long.getLong("warm.seconds", 6));
    private static final Duration SAMPLE = Duration.ofMillis(Long.getLong("sample.millis", 600));
    static final int ROUNDS = Integer.getInteger("rounds", 5);
    private static final int MOST_WARM_UPS = 16;

    private final Predicate<String> wanted;

    StoreSuite(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    void run(String title, List<Contender> contenders, List<Load> loads, int port) throws InterruptedException {
        Table table = new Table(
                title,
                "Load",
                "Library",
                "ops/s",
                "over the best peer",
                "p50 wait, ms",
                "p99",
                "greatest",
                "fairness",
                "bytes an op");
        Map<Contender, Nodes> connected = new HashMap<>();
        try {
            for (Load load : loads) {
                Map<Contender, List<Run.Sample>> samples = new LinkedHashMap<>();
                contenders.stream()
                        .filter(contender ->
                                contender.runs().test(load) && wanted.test(contender.name() + "/" + load.name()))
                        .forEach(contender -> samples.put(contender, new ArrayList<>()));
                for (Contender contender : samples.keySet()) {
                    if (!connected.containsKey(contender)) {
                        connected.put(contender, new Nodes(contender, port));
                        // One thread alone would take minutes to get all the code compiled.
                        sample(Load.SPREAD, Objects.requireNonNull(connected.get(contender)), FIRST_WARM_UP);
                    }
                    warmUp(load, Objects.requireNonNull(connected.get(contender)));
                }
                for (int round = 0; round < ROUNDS; round++) {
                    for (var each : samples.entrySet()) {
                        each.getValue().add(sample(load, Objects.requireNonNull(connected.get(each.getKey())), SAMPLE));
                    }
                }
                report(table, load, samples);
            }
        } finally {
            connected.values().forEach(Nodes::close);
        }
    }

    /** A new load takes new branches, whose code is then compiled again, on a core that the load would use. */
    private static void warmUp(Load load, Nodes nodes) throws InterruptedException {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        for (int i = 0; i < MOST_WARM_UPS; i++) {
            long before = compiler.getTotalCompilationTime();
            sample(load, nodes, SAMPLE);
            if (compiler.getTotalCompilationTime() - before < SAMPLE.toMillis() / 20) {
                return;
            }
        }
    }

    private static Run.Sample sample(Load load, Nodes nodes, Duration length) throws InterruptedException {
        try (Run run = new Run(load, nodes.first(load.clients()))) {
            run.sample(SAMPLE.dividedBy(4));
            return run.sample(length);
        }
    }

    private static void report(Table table, Load load, Map<Contender, List<Run.Sample>> samples) {
        double bestPeer = samples.entrySet().stream()
                .filter(each -> each.getKey().isPeer())
                .mapToDouble(each -> median(each.getValue()).perSecond())
                .max()
                .orElse(0);
        samples.forEach((contender, all) -> {
            Run.Sample median = median(all);
            table.row(
                    load.name(),
                    contender.name(),
                    median.perSecond(),
                    bestPeer == 0 ? "" : (Object) (median.perSecond() / bestPeer),
                    median.waits().getValueAtPercentile(50) / 1e6,
                    median.waits().getValueAtPercentile(99) / 1e6,
                    median.waits().getMaxValue() / 1e6,
                    median.fairness(),
                    median.bytesPerOperation());
        });
    }

    private static Run.Sample median(List<Run.Sample> samples) {
        return samples.stream()
                .sorted(Comparator.comparingDouble(Run.Sample::perSecond))
                .toList()
                .get(samples.size() / 2);
    }

    /** A contender's clients, connected when they are first needed. */
    private static final class Nodes implements AutoCloseable {
        private final List<Client> clients = new ArrayList<>();
        private final Contender contender;
        private final int port;

        Nodes(Contender contender, int port) {
            this.contender = contender;
            this.port = port;
        }

        List<Client> first(int count) {
            while (clients.size() < count) {
                clients.add(contender.connect().apply(port));
            }
            return clients.subList(0, count);
        }

        @Override
        public void close() {
            clients.forEach(Client::close);
        }
    }
}
