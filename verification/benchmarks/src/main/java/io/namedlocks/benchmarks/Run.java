package io.namedlocks.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** One load, running on its clients until it is closed. Every body checks that no conflicting body is running. */
final class Run implements AutoCloseable {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final int WRITER = 1_000_000;

    /**
     * What a stretch of a run did.
     *
     * @param fairness the least caller's share over the greatest's
     * @param waits nanoseconds from the request to the start of the body
     */
    record Sample(long operations, double perSecond, double fairness, Histogram waits, double bytesPerOperation) {}

    private final Load load;
    private final List<Caller> callers = new ArrayList<>();
    private volatile boolean stopped;
    private volatile @Nullable Throwable failure;

    Run(Load load, List<Client> clients) {
        this.load = load;
        String prefix = "order:" + RUNS.incrementAndGet() + ":";
        List<Resource> common = List.of(new Resource(prefix + "all", new AtomicInteger()));
        int width = load.kind() == Load.Kind.ASYNC ? Load.ASYNC_WIDTH : load.kind() == Load.Kind.SEVERAL ? 3 : 1;
        for (int i = 0; i < load.threads(); i++) {
            String own = prefix + i + ":";
            List<Resource> resources = load.oneName()
                    ? common
                    : IntStream.range(0, width)
                            .mapToObj(n -> new Resource(own + n, new AtomicInteger()))
                            .toList();
            callers.add(new Caller(clients.get(i % load.clients()), resources));
        }
        callers.forEach(caller -> caller.thread.start());
    }

    Sample sample(Duration length) throws InterruptedException {
        callers.forEach(caller -> caller.waits.reset());
        long allocated = allocated();
        long start = System.nanoTime();
        Thread.sleep(length.toMillis());
        List<Histogram> each = callers.stream()
                .map(caller -> caller.waits.getIntervalHistogram())
                .toList();
        double seconds = (System.nanoTime() - start) / 1e9;
        allocated = allocated() - allocated;
        if (failure != null) {
            throw new IllegalStateException("The load '" + load.name() + "' failed", failure);
        }
        Histogram waits = new Histogram(2);
        each.forEach(waits::add);
        var shares = each.stream().mapToLong(Histogram::getTotalCount).summaryStatistics();
        long operations = Math.max(1, shares.getSum());
        return new Sample(
                operations,
                operations / seconds,
                (double) shares.getMin() / Math.max(1, shares.getMax()),
                waits,
                (double) allocated / operations);
    }

    /** By all threads but this one, which allocates the histograms. */
    private static long allocated() {
        return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds()))
                        .filter(bytes -> bytes > 0)
                        .sum()
                - THREADS.getCurrentThreadAllocatedBytes();
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        for (Caller caller : callers) {
            caller.thread.join();
        }
    }

    private record Resource(String name, AtomicInteger users) {}

    private final class Caller {
        final Recorder waits = new Recorder(2);
        final Thread thread = new Thread(this::loop, "caller");
        private final Client client;
        private final List<Resource> resources;

        Caller(Client client, List<Resource> resources) {
            this.client = client;
            this.resources = resources;
        }

        private void loop() {
            Resource first = resources.get(0);
            List<String> names = resources.stream().map(Resource::name).toList();
            Random random = new Random(thread.getId());
            try {
                while (!stopped) {
                    boolean shared = load.kind() == Load.Kind.SHARED
                            || (load.kind() == Load.Kind.MIXED && random.nextInt(10) > 0);
                    switch (load.kind()) {
                        case IF_AVAILABLE -> client.ifAvailable(first.name(), body(first, WRITER));
                        case PERMITS ->
                            client.withPermit(first.name(), Load.PERMITS, body(first, WRITER / Load.PERMITS));
                        case SEVERAL -> client.several(names, body(first, WRITER));
                        case ASYNC ->
                            resources.stream()
                                    .map(resource -> client.async(resource.name(), body(resource, WRITER))
                                            .toCompletableFuture())
                                    .toList()
                                    .forEach(CompletableFuture::join);
                        default -> {
                            if (shared) {
                                client.shared(first.name(), body(first, 1));
                            } else {
                                client.exclusive(first.name(), body(first, WRITER));
                            }
                        }
                    }
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        }

        private Runnable body(Resource resource, int weight) {
            long askedAt = System.nanoTime();
            return () -> {
                waits.recordValue(System.nanoTime() - askedAt);
                int others = resource.users().getAndAdd(weight);
                if (others + weight > WRITER) {
                    failure = new AssertionError("Too many holders of " + resource.name());
                }
                if (!load.hold().isZero()) {
                    LockSupport.parkNanos(load.hold().toNanos());
                }
                resource.users().addAndGet(-weight);
            };
        }
    }
}
