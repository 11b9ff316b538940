package io.namedlocks.benchmarks.process;

import io.namedlocks.NamedLockRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;
import org.springframework.integration.support.locks.DefaultLockRegistry;

/** The registry without meters, beside plain locks. Uncontended calls go round 1,024 names. */
@State(Scope.Benchmark)
public class Registry {
    private static final int NAMES = 1024;

    private final NamedLockRegistry locks = NamedLockRegistry.inMemory();
    private final LockMap map = new LockMap();
    private final DefaultLockRegistry stripes = new DefaultLockRegistry();
    private final Lock fair = new ReentrantLock(true);
    private final String[] names = names("draft:");
    private final String[] longNames = names("draft:" + "x".repeat(490));
    private final List<String> hundred = Arrays.asList(names).subList(0, 100);
    private int next;
    private long count;

    private static String[] names(String prefix) {
        return IntStream.range(0, NAMES).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    private String name() {
        return names[next++ & (NAMES - 1)];
    }

    @Benchmark
    public void run() {
        locks.request(name()).run(lock -> count++);
    }

    @Benchmark
    public void runWithLongName() {
        locks.request(longNames[next++ & (NAMES - 1)]).run(lock -> count++);
    }

    @Benchmark
    public void runShared() {
        locks.request(name()).shared().run(lock -> count++);
    }

    @Benchmark
    public boolean runIfAvailable() {
        return locks.request(name()).runIfAvailable(lock -> count++);
    }

    @Benchmark
    public void runWithHundredNames() {
        locks.request(hundred).run(lock -> count++);
    }

    @Benchmark
    public void asyncHandle() {
        locks.request(name()).acquireAsync().join().close();
    }

    @Benchmark
    public Long asyncBody() {
        return locks.request(name())
                .callAsync(lock -> CompletableFuture.completedFuture(count++))
                .join();
    }

    @Benchmark
    public void peerReferenceCountedMap() {
        map.call(name(), () -> {
            count++;
            return null;
        });
    }

    @Benchmark
    public void peerSpringIntegrationStripes() {
        under(stripes.obtain(name()));
    }

    @Benchmark
    @Threads(8)
    public void eightThreads() {
        locks.request("hot").run(lock -> count++);
    }

    @Benchmark
    @Threads(8)
    public void eightThreadsPeerFairLock() {
        under(fair);
    }

    private void under(Lock lock) {
        lock.lock();
        try {
            count++;
        } finally {
            lock.unlock();
        }
    }
}
