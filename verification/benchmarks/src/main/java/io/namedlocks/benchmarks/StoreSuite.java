package io.namedlocks.benchmarks;

import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/** Runs loads for each contender on one server: a warm-up, then three samples, of which the median is reported. */
final class StoreSuite {
    private static final Duration FIRST_WARM_UP = Duration.ofSeconds(Long.getLong("warm.seconds", 8));
    private static final Duration SAMPLE = Duration.ofMillis(Long.getLong("sample.millis", 800));

    private final Predicate<String> wanted;

    StoreSuite(Predicate<String> wanted) {
        this.wanted = wanted;
    }

    /** Keeps the first contender from paying alone for the compilation of a large client library that the others use too. */
    static void warmLibraries(Contender contender, int port) throws InterruptedException {
        try (Nodes nodes = new Nodes(contender, client -> port)) {
            for (Load load : List.of(Load.SPREAD, Load.HOT, Load.ONE)) {
                try (Run run = new Run(load, nodes.first(load.clients()))) {
                    run.sample(FIRST_WARM_UP);
                }
            }
        }
    }

    /** {@code ports} gives the port through which each client reaches the server. */
    void run(String title, List<Contender> contenders, List<Load> loads, IntUnaryOperator ports)
            throws InterruptedException {
        Table table = new Table(
                title,
                "Library",
                "Load",
                "ops/s",
                "p50 wait, ms",
                "p99",
                "greatest",
                "fairness",
                "requests an op",
                "bytes an op");
        for (Contender contender : contenders) {
            List<Load> chosen = loads.stream()
                    .filter(contender.runs().and(load -> wanted.test(contender.name() + "/" + load.name())))
                    .toList();
            if (chosen.isEmpty()) {
                continue;
            }
            Map<Load, Double> requests = countRequests(contender, chosen, ports);
            try (Nodes nodes = new Nodes(contender, ports)) {
                // One thread alone would take minutes to get all the code compiled.
                try (Run run = new Run(Load.SPREAD, nodes.first(1))) {
                    run.sample(FIRST_WARM_UP);
                }
                for (Load load : chosen) {
                    List<Run.Sample> samples = new ArrayList<>();
                    try (Run run = new Run(load, nodes.first(load.clients()))) {
                        run.sample(SAMPLE);
                        while (samples.size() < 3) {
                            samples.add(run.sample(SAMPLE));
                        }
                    }
                    samples.sort(Comparator.comparingDouble(Run.Sample::perSecond));
                    Run.Sample median = samples.get(1);
                    table.row(
                            contender.name(),
                            load.name(),
                            median.perSecond(),
                            median.waits().getValueAtPercentile(50) / 1e6,
                            median.waits().getValueAtPercentile(99) / 1e6,
                            median.waits().getMaxValue() / 1e6,
                            median.fairness(),
                            Objects.requireNonNull(requests.get(load)),
                            median.bytesPerOperation());
                }
            }
        }
    }

    /** Counts what clients send in a pass of its own, since the counting proxy slows it. The pass also warms the code. */
    private static Map<Load, Double> countRequests(Contender contender, List<Load> loads, IntUnaryOperator ports)
            throws InterruptedException {
        Map<Load, Double> requests = new HashMap<>();
        try (TcpProxy proxy = TcpProxy.to(ports.applyAsInt(0));
                Nodes nodes = new Nodes(contender, client -> proxy.port())) {
            for (Load load : loads) {
                try (Run run = new Run(load, nodes.first(load.clients()))) {
                    run.sample(SAMPLE.dividedBy(2));
                    long before = proxy.packetsToServer();
                    long operations = run.sample(SAMPLE.dividedBy(2)).operations();
                    requests.put(load, (double) (proxy.packetsToServer() - before) / operations);
                }
            }
        }
        return requests;
    }

    /** A contender's clients, connected when they are first needed. */
    private static final class Nodes implements AutoCloseable {
        private final List<Client> clients = new ArrayList<>();
        private final Contender contender;
        private final IntUnaryOperator ports;

        Nodes(Contender contender, IntUnaryOperator ports) {
            this.contender = contender;
            this.ports = ports;
        }

        List<Client> first(int count) {
            while (clients.size() < count) {
                clients.add(contender.connect().apply(ports.applyAsInt(clients.size())));
            }
            return clients.subList(0, count);
        }

        @Override
        public void close() {
            clients.forEach(Client::close);
        }
    }
}
