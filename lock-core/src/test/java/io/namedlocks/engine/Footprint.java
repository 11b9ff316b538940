package io.namedlocks.engine;

import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Measures the heap in a JVM of its own, where nothing else allocates, and prints each figure in bytes. */
final class Footprint {
    private static final int LOCKS = 50_000;

    /** What must stay reachable while the heap is measured. */
    private static final List<Object> KEPT = new ArrayList<>();

    private Footprint() {}

    public static void main(String[] args) {
        NamedLockRegistry locks = ScaleTest.registry(args[0]);
        KEPT.add(locks);
        if (args[1].equals("idle")) {
            measureIdleNames(locks);
        } else {
            measureLocksInUse(locks);
        }
    }

    private static void measureIdleNames(NamedLockRegistry locks) {
        CompletableFuture<Void> longLivedSignal = new CompletableFuture<>();
        KEPT.add(longLivedSignal);
        IntConsumer use = index -> {
            LockRequest request = locks.request("name:" + index);
            (index % 10 == 0 ? request.signal(longLivedSignal).maxHold(Duration.ofDays(1)) : request).run(lock -> {});
        };
        IntStream.range(-1000, 0).forEach(use);
        long before = usedHeap();
        IntStream.range(0, 1_000_000).forEach(use);
        System.out.println("idle names: " + (usedHeap() - before));
    }

    private static void measureLocksInUse(NamedLockRegistry locks) {

        List<String> names =
                IntStream.range(0, LOCKS).mapToObj(index -> "name:" + index).toList();
        System.out.println(
                "held: " + bytesEach(index -> locks.request(names.get(index)).acquire()));
        System.out.println(
                "waiting: " + bytesEach(index -> locks.request(names.get(0)).acquireAsync()));
    }

    private static <T> long bytesEach(IntFunction<T> request) {
        Object[] kept = new Object[LOCKS];
        KEPT.add(kept);
        long before = usedHeap();
        Arrays.setAll(kept, request);
        return (usedHeap() - before) / LOCKS;
    }

    private static long usedHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
