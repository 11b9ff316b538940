package io.namedlocks.internal.cluster;

import io.namedlocks.internal.time.Scheduler;
import java.security.SecureRandom;

/**
 * One lease of this node, under an id that is never used again. It counts from when its last renewal was sent, so it ends
 * here before it can end in the store; and once it has been seen to end, no reply revives it.
 */
final class Session {
    private static final SecureRandom IDS = new SecureRandom();

    final String id = Long.toUnsignedString(IDS.nextLong(), Character.MAX_RADIX);
    private final Scheduler clock;
    private volatile long deadline;
    private volatile boolean ended;

    Session(Scheduler clock, long deadline) {
        this.clock = clock;
        this.deadline = deadline;
    }

    boolean isValid() {
        if (!ended && remaining() <= 0) {
            ended = true;
        }
        return !ended;
    }

    long remaining() {
        return deadline - clock.nanoTime();
    }

    synchronized void extendTo(long newDeadline) {
        if (isValid() && newDeadline - deadline > 0) {
            deadline = newDeadline;
        }
    }

    void end() {
        ended = true;
    }
}
