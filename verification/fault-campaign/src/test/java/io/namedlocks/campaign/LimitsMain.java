package io.namedlocks.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Goes to each limit and past it, all at once in one heap. Any surprise ends the process with an error. */
final class LimitsMain {
    private static final int HELD_NAMES = 100_000;
    private static final int AWAITED_NAMES = 100;
    private static final int WAITERS = 120_000;
    private static final String LONGEST = "🔒".repeat(512);
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private LimitsMain() {}

    /** Takes a store's address, or {@code memory}. */
    public static void main(String[] args) {
        NamedLockRegistry locks = (args[0].equals("memory")
                        ? NamedLockRegistry.builder()
                        : Stores.registry(args[0]).lease(Duration.ofSeconds(15)))
                .timeout(PATIENCE)
                .shutdownGrace(Duration.ZERO)
                .build();
        try {
            names(locks);
            documents(locks.documents());
            waiters(locks, args[0]);
        } catch (RuntimeException | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private static void names(NamedLockRegistry locks) {
        assertThat(locks.request(LONGEST).<String, RuntimeException>call(HeldLock::name))
                .isEqualTo(LONGEST);
        refused(() -> locks.request(LONGEST + "x"), IllegalArgumentException.class, "at most 512 characters");
        locks.request(numbered(10_000)).run(lock -> assertThat(lock.names()).hasSize(10_000));
        List<String> tooMany = numbered(10_001);
        refused(() -> locks.request(tooMany), IllegalArgumentException.class, "at most 10000 names");
    }

    private static void documents(DocumentLocks documents) {
        List<LockHolder> holders = IntStream.range(100, 201)
                .mapToObj(i -> LockHolder.group(i + LONGEST.substring(6)))
                .toList();
        LockUser alice = LockUser.of("alice");
        documents.lock(LONGEST, alice, DocumentLockOptions.defaults().holders(holders.subList(0, 100)));
        assertThat(documents.holders(LONGEST)).hasSize(100);
        refused(
                () -> DocumentLockOptions.defaults().holders(holders),
                IllegalArgumentException.class,
                "1 to 100 holders");
        refused(() -> documents.lock(LONGEST + "x", alice), IllegalArgumentException.class, "at most 512 characters");
        assertThat(documents.list("", 1000).locks()).hasSize(1);
        refused(() -> documents.list("", 1001), IllegalArgumentException.class, "1000");
    }

    private static void waiters(NamedLockRegistry locks, String address) {
        AtomicInteger aborted = new AtomicInteger();
        List<HeldLock> held = fill(locks, aborted);
        if (!address.equals("memory")) {
            long before = Soak.heapAfterGcKb();
            // Every hold is lost at the same moment, and the waiters queue again.
            try (RedisClient client = RedisClient.create(address)) {
                client.connect().sync().flushall();
            }
            assertThat(Await.within(PATIENCE, () -> held.stream().noneMatch(HeldLock::isHeld)))
                    .isTrue();
            long after = Soak.heapAfterGcKb();
            System.out.println("after the lease is lost: " + after / 1024 + " MB");
            assertThat((after - before) * 1024 / HELD_NAMES)
                    .as("the bytes that a loss keeps")
                    .isLessThan(200);
        }

        // Every waiter fails at the same moment, and each failure is an exception with a stack trace.
        locks.close();
        assertThat(Await.within(PATIENCE, () -> aborted.get() == WAITERS - 1)).isTrue();
        System.out.println(
                "most threads: " + ManagementFactory.getThreadMXBean().getPeakThreadCount());
    }

    private static List<HeldLock> fill(NamedLockRegistry locks, AtomicInteger aborted) {
        List<String> names = numbered(HELD_NAMES);
        List<HeldLock> held = names.stream().map(name -> locks.request(name).acquireAsync()).toList().stream()
                .map(CompletableFuture::join)
                .toList();
        System.out.println(HELD_NAMES + " held names: " + Soak.heapAfterGcKb() / 1024 + " MB");
        List<CompletableFuture<HeldLock>> waiting = IntStream.range(0, WAITERS)
                .mapToObj(i -> locks.request(names.get(i % AWAITED_NAMES)).acquireAsync())
                .toList();
        refused(
                () -> locks.request(names.get(0)).acquire(),
                LockUnavailableException.class,
                WAITERS + " waiting requests, which is its limit");
        System.out.println("and " + WAITERS + " waiters: " + Soak.heapAfterGcKb() / 1024 + " MB");
        assertThat(waiting).noneMatch(CompletableFuture::isDone);
        assertThat(held).allMatch(HeldLock::isHeld);

        held.get(0).close();
        assertThat(waiting.get(0).join().isHeld()).isTrue();
        locks.request("room again").acquire().close();
        for (CompletableFuture<HeldLock> call : waiting) {
            var unused = call.whenComplete(
                    (lock, failure) -> aborted.addAndGet(failure instanceof LockAbortedException ? 1 : 0));
        }
        return held;
    }

    /** The time-out is minutes, so a refusal within seconds did not wait for anything. */
    private static void refused(Runnable call, Class<? extends RuntimeException> type, String message) {
        long start = System.nanoTime();
        assertThatThrownBy(call::run).isInstanceOf(type).hasMessageContaining(message);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
    }

    private static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj(i -> "order:" + i).toList();
    }
}
