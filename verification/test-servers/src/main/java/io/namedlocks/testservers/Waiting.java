package io.namedlocks.testservers;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for servers to reach a state. */
final class Waiting {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private Waiting() {}

    static void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited " + LIMIT + " in vain until " + what);
            }
            Unchecked.run(() -> Thread.sleep(50));
        }
    }
}
