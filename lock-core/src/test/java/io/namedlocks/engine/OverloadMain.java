package io.namedlocks.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.LockListener;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.memory.MemoryServer;
import io.namedlocks.internal.time.SystemScheduler;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Overloads a registry in a JVM of its own, and ends with an exception unless that works afterwards. */
public final class OverloadMain {

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final AtomicInteger OVERLAPS = new AtomicInteger();
    private static final AtomicIntegerArray HOLDERS = new AtomicIntegerArray(NAMES.size());

    private static volatile boolean stop;
    private static Object[] ballast;

    private OverloadMain() {}

    /** Takes {@code stack} or {@code heap}, and {@code local} or {@code cluster}. */
    public static void main(String[] args) throws InterruptedException {
        NamedLockRegistry.Builder builder =
                NamedLockRegistry.builder().timeout(Duration.ofMillis(500)).listener(new LockListener() {});
        NamedLockRegistry locks = args[1].equals("local")
                ? builder.build()
                : builder.store(new MemoryServer(new SystemScheduler("store")).connect())
                        .namespace("test")
                        .build();
        List<Thread> threads = IntStream.range(0, 6)
                .mapToObj(number -> new Thread(() -> contend(locks, number)))
                .toList();
        threads.forEach(Thread::start);
        Thread.sleep(300); // A class of the JDK that fails to initialize stays broken, which no library can fix.
        if (args[0].equals("stack")) {
            Thread deep = new Thread(null, () -> overflow(locks), "deep", 256 * 1024);
            deep.setUncaughtExceptionHandler((thread, failure) -> check(false, "the overflow ended early: " + failure));
            deep.start();
            deep.join();
        } else {
            fillHeap();
        }
        stop = true;
        for (Thread thread : threads) {
            thread.join(PATIENCE.toMillis());
            check(!thread.isAlive(), "a thread is stuck at " + Arrays.toString(thread.getStackTrace()));
        }
        locks.request(NAMES)
                .timeout(PATIENCE)
                .acquireAsync()
                .thenAccept(HeldLock::close)
                .join();
        locks.request("free", "again").timeout(PATIENCE).run(lock -> {});
        locks.request(IntStream.range(0, 2000)
                        .mapToObj(depth -> "nested:" + depth)
                        .toList())
                .timeout(PATIENCE)
                .run(lock -> {});
        check(OVERLAPS.get() == 0, "two holders");
        System.exit(0);
    }

    private static void check(boolean condition, String failure) {
        if (!condition) {
            System.out.println(failure);
            System.exit(1);
        }
    }

    private static void contend(NamedLockRegistry locks, int number) {
        for (int i = 0; !stop; i++) {
            try {
                int index = (i + number) % NAMES.size();
                LockRequest request =
                        i % 5 == 0 ? locks.request(NAMES.get(index), "free") : locks.request(NAMES.get(index));
                if (number % 3 == 0) {
                    request.waitForever()
                            .callAsync(lock -> CompletableFuture.completedFuture(use(index)))
                            .get();
                } else {
                    (i % 2 == 0 ? request : request.waitForever()).call(lock -> use(index));
                }
            } catch (Throwable meanwhile) {
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private static boolean use(int index) {
        if (HOLDERS.incrementAndGet(index) > 1) {
            OVERLAPS.incrementAndGet();
        }
        return HOLDERS.decrementAndGet(index) == 0;
    }

    /** Where the stack runs out as a lambda is linked, the JDK throws an {@link InternalError}. */
    private static void overflow(NamedLockRegistry locks) {
        for (int round = 0; round < 20; round++) {
            try {
                reenter(locks.request(NAMES.get(0)), round);
            } catch (VirtualMachineError | NamedLockException expected) {
                lockAtEachDepth(locks.request(round % 2 == 0 ? "again" : NAMES.get(1)));
            }
            try {
                nest(locks, 0, round);
            } catch (VirtualMachineError | NamedLockException expected) {
                // The names are checked at the end.
            }
        }
    }

    @SuppressWarnings("InfiniteRecursion") // on purpose
    private static void reenter(LockRequest request, int padding) {
        if (padding > 0) {
            reenter(request, padding - 1);
        } else {
            request.run(lock -> reenter(request, 0));
        }
    }

    /** Each level takes a name of its own, for which another request then waits. So its release has work to do. */
    @SuppressWarnings("InfiniteRecursion") // on purpose
    private static void nest(NamedLockRegistry locks, int depth, int padding) {
        if (padding > 0) {
            nest(locks, depth, padding - 1);
        } else {
            LockRequest request = locks.request("nested:" + depth);
            request.run(lock -> {
                var unused = request.callAsync(CompletableFuture::completedFuture);
                nest(locks, depth + 1, 0);
            });
        }
    }

    /** From the deepest frame upwards, until a call has room enough. So the error strikes at each step of it in turn. */
    @SuppressWarnings("InfiniteRecursion") // on purpose
    private static void lockAtEachDepth(LockRequest request) {
        try {
            lockAtEachDepth(request);
        } catch (VirtualMachineError full) {
            request.runIfAvailable(lock -> {});
        }
    }

    private static void fillHeap() {
        for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
            for (int size = 1 << 16; size > 0; size /= 4) {
                try {
                    while (System.nanoTime() < end) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError full) {
                    // Smaller pieces may still fit.
                }
            }
        }
        ballast = null;
    }
}
