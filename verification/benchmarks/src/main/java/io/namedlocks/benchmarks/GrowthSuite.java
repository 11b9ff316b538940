package io.namedlocks.benchmarks;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How the cost of an operation and the heartbeat grow with the number of waiters and of held names. */
final class GrowthSuite {
    private static final long LONG_WAIT_MICROS = 60_000;

    private GrowthSuite() {}

    static void run(Predicate<String> wanted) throws InterruptedException {
        Table table = new Table("Growth", "Store", "Case", "small, µs an op", "large", "ratio");
        for (Site site :
                Site.all().stream().filter(site -> wanted.test(site.name())).toList()) {
            try (var application = site.start()) {
                NamedLockRegistry locks = application.getBean(NamedLockRegistry.class);
                drain(locks, 10_000); // warms the code
                compare(table, site, "1,000 and 10,000 waiters on a name", drain(locks, 1_000), drain(locks, 10_000));
                share(locks, 1_000);
                compare(
                        table,
                        site,
                        "1,000 and 16,000 shared holders of a name",
                        share(locks, 1_000),
                        share(locks, 16_000));
                compare(
                        table,
                        site,
                        "the same, after they have waited for a writer",
                        shareAfterWriter(locks, 1_000),
                        shareAfterWriter(locks, 16_000));
                beside(locks, 1_000);
                compare(table, site, "10,000 and 100,000 held names", beside(locks, 10_000), beside(locks, 100_000));
            }
        }
        if (wanted.test("heartbeat")) {
            Table heartbeat = new Table("Heartbeat on Redis", "Held names", "requests a second");
            try (TcpProxy proxy = TcpProxy.to(RedisServer.shared().port());
                    NamedLockRegistry locks = RedisContenders.registry(proxy.port())) {
                for (int count : List.of(10_000, 100_000)) {
                    List<HeldLock> held = holdForAWhile(locks, count);
                    long before = proxy.packetsToServer();
                    Thread.sleep(5000);
                    heartbeat.row(count, (proxy.packetsToServer() - before) / 5.0);
                    Site.release(held);
                }
            }
        }
    }

    private static void compare(Table table, Site site, String what, double small, double large) {
        table.row(site.name(), what, small, large, large / small);
    }

    /** Queues this many requests behind a holder and lets them through. */
    private static double drain(NamedLockRegistry locks, int waiters) {
        LockRequest request = locks.request("queue").waitForever();
        return Timed.micros(() -> {
                    HeldLock first = request.acquireAsync().join();
                    List<CompletableFuture<Boolean>> calls = IntStream.range(0, waiters)
                            .mapToObj(i -> request.callAsync(lock -> CompletableFuture.completedFuture(true)))
                            .toList();
                    first.close();
                    calls.forEach(CompletableFuture::join);
                })
                / waiters;
    }

    /** Has this many requests hold one name together, and releases them. */
    private static double share(NamedLockRegistry locks, int holders) {
        return Timed.micros(() -> holdAndRelease(locks, askToShare(locks, holders))) / holders;
    }

    /** As {@link #share}, after a wait that makes each grant rewrite its entry. The wait is not counted. */
    private static double shareAfterWriter(NamedLockRegistry locks, int holders) {
        double micros = Timed.micros(() -> {
            HeldLock writer = locks.request("shared").acquire();
            List<CompletableFuture<HeldLock>> requests = askToShare(locks, holders);
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(LONG_WAIT_MICROS));
            writer.close();
            holdAndRelease(locks, requests);
        });
        return (micros - LONG_WAIT_MICROS) / holders;
    }

    private static List<CompletableFuture<HeldLock>> askToShare(NamedLockRegistry locks, int holders) {
        return Stream.generate(locks.request("shared").shared().waitForever()::acquireAsync)
                .limit(holders)
                .toList();
    }

    private static void holdAndRelease(NamedLockRegistry locks, List<CompletableFuture<HeldLock>> requests) {
        Site.release(requests.stream().map(CompletableFuture::join).toList());
        locks.query("shared"); // waits for the removals
    }

    private static List<HeldLock> holdForAWhile(NamedLockRegistry locks, int names) {
        List<HeldLock> held = Site.hold(locks, "held:", names);
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1500));
        locks.query("held:0"); // waits for the rewrite that each hold costs once, when it has lasted a second
        return held;
    }

    /** Takes and releases free names while this many others are held. */
    private static double beside(NamedLockRegistry locks, int others) {
        List<HeldLock> held = holdForAWhile(locks, others);
        List<String> names = IntStream.range(0, 100).mapToObj(i -> "free:" + i).toList();
        double micros =
                Timed.micros(() -> names.forEach(name -> locks.request(name).run(lock -> {})));
        Site.release(held);
        return micros / names.size();
    }
}
