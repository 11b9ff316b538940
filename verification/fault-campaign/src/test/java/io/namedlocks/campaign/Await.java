package io.namedlocks.campaign;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what no event announces. */
final class Await {
    private Await() {}

    /** Whether the condition came true in time. */
    static boolean within(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Workload.rest(100);
        }
        return true;
    }
}
