package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.testservers.TcpProxy;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the campaign's work lightly for a long time, on ever new names, with two nodes on each real store and one in
 * memory. Every half minute it cuts all connections. It fails unless heap, threads and connections stay flat.
 */
final class Soak {
    private static final int SAMPLES = 40;
    private static final long HEAP_NOISE_KB = 1024;
    private static final long THREAD_NOISE = 10;
    private static final long CONNECTION_NOISE = 2;

    private record Sample(long heapKb, long threads, long connections) {}

    private Soak() {}

    /** Takes the minutes. */
    public static void main(String[] args) throws IOException {
        Duration length = Duration.ofMinutes(Long.parseLong(args[0]));
        Path directory = Files.createTempDirectory("named-locks-soak-");
        List<Target> targets =
                Stream.of("redis", "postgresql", "mariadb").map(Target::start).toList();
        List<TcpProxy> proxies = new ArrayList<>();
        List<NamedLockRegistry> nodes = new ArrayList<>(List.of(NamedLockRegistry.inMemory()));
        for (Target target : targets) {
            TcpProxy proxy = TcpProxy.to(target.ports().get(0));
            proxies.add(proxy);
            for (int i = 0; i < 2; i++) {
                nodes.add(Stores.patiently(() ->
                        Stores.registry(target.address(List.of(proxy.port()))).lease(Duration.ofSeconds(5))));
            }
        }
        List<History> histories = new ArrayList<>();
        for (NamedLockRegistry node : nodes) {
            Path file = directory.resolve("history-" + histories.size());
            History history = new History(file);
            new Workload(node, history, new Resource(directory), new Workload.Pace(6, 400, 1 << 30, false))
                    .start(histories.size(), histories.size());
            histories.add(history);
            Files.delete(file);
        }
        Files.delete(directory.resolve("resource"));
        Files.delete(directory);

        List<Sample> samples = new ArrayList<>();
        boolean working = true;
        long start = System.nanoTime();
        for (int i = 1; i <= SAMPLES; i++) {
            long[] before = histories.stream().mapToLong(History::grants).toArray();
            long due = start + length.toNanos() / SAMPLES * i;
            Await.within(length, () -> System.nanoTime() - due >= 0);
            samples.add(sample(targets));
            working &= IntStream.range(0, before.length)
                    .allMatch(node -> histories.get(node).grants() > before[node]);
            System.out.printf(
                    "%5d s %s, %d grants%n",
                    NANOSECONDS.toSeconds(due - start),
                    samples.get(i - 1),
                    histories.stream().mapToLong(History::grants).sum());
            proxies.forEach(TcpProxy::cut);
            proxies.forEach(TcpProxy::restore);
        }
        List<Boolean> flat = List.of(
                isFlat("heap after GC, KB", samples, Sample::heapKb, HEAP_NOISE_KB),
                isFlat("threads", samples, Sample::threads, THREAD_NOISE),
                isFlat("connections", samples, Sample::connections, CONNECTION_NOISE));
        System.out.println(working ? "Every node worked throughout" : "A node stopped working");
        System.exit(working && !flat.contains(false) ? 0 : 1);
    }

    static long heapAfterGcKb() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getCollectionUsage() != null)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                / 1024;
    }

    private static Sample sample(List<Target> targets) {
        return new Sample(
                heapAfterGcKb(),
                ManagementFactory.getThreadMXBean().getThreadCount(),
                targets.stream().mapToInt(Target::connections).sum());
    }

    /** Compares the medians of the second quarter and the last. The first is for warming up. */
    private static boolean isFlat(String what, List<Sample> samples, ToLongFunction<Sample> figure, long noise) {
        long early = median(samples.subList(SAMPLES / 4, SAMPLES / 2), figure);
        long late = median(samples.subList(SAMPLES * 3 / 4, SAMPLES), figure);
        boolean flat = late - early <= noise;
        System.out.printf("%s: %d, then %d: %s%n", what, early, late, flat ? "flat" : "GROWING");
        return flat;
    }

    private static long median(List<Sample> samples, ToLongFunction<Sample> figure) {
        return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
    }
}
