package io.namedlocks.engine;

import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Has 10,000 virtual threads wait for one name at once, each of which sleeps while it holds. Needs a JDK 21 or newer. */
final class VirtualThreads {
    static final int THREADS = 10_000;

    private static int counted;

    private VirtualThreads() {}

    public static void main(String[] args) throws Exception {
        NamedLockRegistry locks = ScaleTest.registry(args[0]);
        LockRequest request = locks.request("hot").waitForever();
        var threads = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        List<Future<?>> visits = new ArrayList<>();
        try (HeldLock blocker = request.acquire()) {
            for (int i = 0; i < THREADS; i++) {
                visits.add(threads.submit(() -> request.run(lock -> {
                    int before = counted;
                    LockSupport.parkNanos(1);
                    counted = before + 1;
                })));
            }
            eventually(() -> assertThat(locks.query(blocker.name()).pending()).hasSize(THREADS));
        }
        for (Future<?> visit : visits) {
            visit.get();
        }
        System.out.println("counted: " + counted);
    }
}
