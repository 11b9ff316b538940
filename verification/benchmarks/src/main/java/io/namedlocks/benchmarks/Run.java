package io.namedlocks.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** One load, running on its clients until it is closed. Every body checks that no conflicting body is running. */
final class Run implements AutoCloseable {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final AtomicLong RUNS = new AtomicLong(System.currentTimeMillis());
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
    private final List<Client> clients;
    private final Resource common;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private @Nullable Thread holder;
    private volatile @Nullable Throwable failure;

    Run(Load load, List<Client> clients) {
        this(load, clients, newPrefix() + "all");
    }

    /** For a load on one name that goes on where an earlier run ended. */
    Run(Load load, List<Client> clients, String oneName) {
        this.load = load;
        this.clients = List.copyOf(clients);
        String prefix = newPrefix();
        common = new Resource(oneName, new AtomicInteger());
        if (load.kind() == Load.Kind.SKIPPED) {
            CompletableFuture<Boolean> held = new CompletableFuture<>();
            holder = new Thread(() -> this.clients.get(1).exclusive(common.name(), () -> {
                held.complete(true);
                stopped.join();
            }));
            holder.start();
            held.join();
        }
        for (int i = 0; i < load.threads(); i++) {
            callers.add(new Caller(clients.get(i % load.clients()), prefix + i + ":"));
        }
        callers.forEach(caller -> caller.thread.start());
    }

    private static String newPrefix() {
        return "order:" + Long.toString(RUNS.incrementAndGet(), Character.MAX_RADIX) + ":";
    }

    Sample sample(Duration length) throws InterruptedException {
        callers.forEach(caller -> caller.waits.reset());
        Map<Long, Long> before = allocated();
        long start = System.nanoTime();
        Thread.sleep(length.toMillis());
        List<Histogram> each = callers.stream()
                .map(caller -> caller.waits.getIntervalHistogram())
                .toList();
        double seconds = (System.nanoTime() - start) / 1e9;
        long allocated = allocated().entrySet().stream()
                .mapToLong(thread -> Math.max(0, thread.getValue() - before.getOrDefault(thread.getKey(), 0L)))
                .sum();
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

    /** By each living thread but this one, which allocates the histograms. */
    private static Map<Long, Long> allocated() {
        return Arrays.stream(THREADS.getAllThreadIds())
                .filter(id -> id != Thread.currentThread().getId())
                .boxed()
                .collect(Collectors.toMap(id -> id, THREADS::getThreadAllocatedBytes));
    }

    @Override
    public void close() throws InterruptedException {
        stopped.complete(true);
        if (holder != null) {
            holder.join();
        }
        for (Caller caller : callers) {
            caller.thread.join();
        }
    }

    private record Resource(String name, AtomicInteger users) {}

    private final class Caller {
        final Recorder waits = new Recorder(2);
        final Thread thread = new Thread(this::loop, "caller");
        private final Client client;
        private final String prefix;
        private long used;

        Caller(Client client, String prefix) {
            this.client = client;
            this.prefix = prefix;
        }

        private void loop() {
            Random random = new Random(thread.getId());
            try {
                while (!stopped.isDone()) {
                    operate(load.oneName() ? common : fresh(), random);
                }
            } catch (RuntimeException e) {
                failure = e;
            }
        }

        private Resource fresh() {
            return new Resource(prefix + used++, new AtomicInteger());
        }

        private void operate(Resource resource, Random random) {
            String name = resource.name();
            switch (load.kind()) {
                case EXCLUSIVE -> client.exclusive(name, body(resource, WRITER));
                case SHARED, MIXED -> {
                    if (load.kind() == Load.Kind.SHARED || random.nextInt(10) > 0) {
                        client.shared(name, body(resource, 1));
                    } else {
                        client.exclusive(name, body(resource, WRITER));
                    }
                }
                case PERMITS -> client.withPermit(name, Load.PERMITS, body(resource, WRITER / Load.PERMITS));
                case IF_AVAILABLE -> client.ifAvailable(name, body(resource, WRITER));
                case SKIPPED -> {
                    Runnable counted = body(resource, 0);
                    client.ifAvailable(name, () -> failure = new AssertionError("Two holders of " + name));
                    if (!stopped.isDone()) {
                        counted.run();
                    }
                }
                case DUPLICATE -> {
                    Runnable body = body(resource, WRITER);
                    client.ifAvailable(name, () -> {
                        clients.get(1).ifAvailable(name, () -> failure = new AssertionError("Two holders of " + name));
                        body.run();
                    });
                }
                case ALTERNATING -> clients.get((int) (used++ % 2)).exclusive(name, body(resource, WRITER));
                case SEVERAL, MANY ->
                    client.several(
                            Stream.generate(this::fresh)
                                    .limit(load.width())
                                    .map(Resource::name)
                                    .toList(),
                            body(resource, WRITER));
                case ASYNC ->
                    Stream.generate(this::fresh)
                            .limit(load.width())
                            .map(each -> client.async(each.name(), body(each, WRITER))
                                    .toCompletableFuture())
                            .toList()
                            .forEach(CompletableFuture::join);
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
