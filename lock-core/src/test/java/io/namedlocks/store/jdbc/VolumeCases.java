package io.namedlocks.store.jdbc;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.testservers.SqlServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many operations over distinct names. {@code -Djdbc.operations=1000000} runs it at full size. */
abstract class VolumeCases extends JdbcFixture {
    private static final int OPERATIONS = Integer.getInteger("jdbc.operations", 5_000);
    private static final int AT_ONCE = 500;
    private static final int SAMPLES = 300;

    private final SqlServer server;

    VolumeCases(SqlServer server) {
        this.server = server;
    }

    @Test
    void theTablesEndEmptyAndOperationsAreNoSlowerThanOnNewOnes() {
        TestDatabase used = TestDatabase.emptyOn(server);
        NamedLockRegistry locks = registry(used.newStore(), LONG_LEASE);
        long start = System.nanoTime();
        for (int from = 0; from < OPERATIONS; from += AT_ONCE) {
            done(CompletableFuture.allOf(IntStream.range(from, from + AT_ONCE)
                    .mapToObj(i -> locks.request("name:" + i).callAsync(CompletableFuture::completedFuture))
                    .toArray(CompletableFuture<?>[]::new)));
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);

        for (String table : List.of("records", "notes")) {
            eventually(() -> assertThat(used.number("SELECT count(*) FROM named_locks_" + table))
                    .isZero());
        }
        assertThat(used.number("SELECT count(*) FROM named_locks_leases")).isOne();

        // Taking turns with new tables cancels out whatever else the machine is doing.
        NamedLockRegistry fresh = registry(TestDatabase.emptyOn(server).newStore(), LONG_LEASE);
        long[] onUsed = new long[SAMPLES];
        long[] onFresh = new long[SAMPLES];
        for (int i = 0; i < SAMPLES; i++) {
            onUsed[i] = nanosToLock(locks, "name:" + i);
            onFresh[i] = nanosToLock(fresh, "name:" + i);
        }
        System.out.printf(
                "%d operations in %s; then %d us on the used tables, %d us on new ones%n",
                OPERATIONS, took, undisturbed(onUsed) / 1000, undisturbed(onFresh) / 1000);
        assertThat(undisturbed(onUsed)).isLessThan(2 * undisturbed(onFresh));
    }

    private static long nanosToLock(NamedLockRegistry locks, String name) {
        long start = System.nanoTime();
        locks.request(name).run(lock -> {});
        return System.nanoTime() - start;
    }

    /** The first decile. */
    private static long undisturbed(long[] samples) {
        return Arrays.stream(samples).sorted().toArray()[samples.length / 10];
    }
}
