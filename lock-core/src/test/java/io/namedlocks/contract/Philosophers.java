package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.onThread;

import io.namedlocks.NamedLockRegistry;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Diners at a round table, with a fork between each two. */
public final class Philosophers {
    private Philosophers() {}

    /** The name of the thread in a seat. */
    public static String name(int seat) {
        return "philosopher-" + seat;
    }

    /** The name of the lock to the left of a seat. */
    public static String fork(int seat) {
        return "fork:" + seat;
    }

    /** Takes the left fork, runs {@code between}, and takes the right one. The worker ends with the meal. */
    public static CompletableFuture<Boolean> leftThenRight(
            NamedLockRegistry locks, int seat, int seats, Callable<?> between) {
        return onThread(
                name(seat),
                () -> locks.request(fork(seat)).call(left -> {
                    between.call();
                    return locks.request(fork((seat + 1) % seats)).call(right -> left.isHeld() && right.isHeld());
                }));
    }
}
