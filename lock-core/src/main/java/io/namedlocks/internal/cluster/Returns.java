package io.namedlocks.internal.cluster;

/**
 * Follows whether the callers of a busy name come straight back for it. Where they do, the write that ends this node's turn waits for
 * their requests. Those would otherwise need a write of their own, or miss the node's next turn. Guarded by the {@link Node}'s monitor.
 */
final class Returns {
    /**
     * How many must have come straight back in a row before a write to a quick store waits. There a wait in vain costs more than a
     * whole turn. Elsewhere a further write costs several times the wait, and one is enough.
     */
    private static final int HABIT = 32;

    /** How many have just released, and not come back. */
    private int away;

    private long releasedAt;
    private int inARow;
    private boolean awaited;

    /** The longest that the write waits. A timer that rang in every turn would slow a quick store's turns down. */
    static long patience(boolean quickStore) {
        return quickStore ? Timing.RIDE / 4 : Timing.STRAIGHT_BACK;
    }

    boolean isAnyAway(long now) {
        if (away > 0 && now - releasedAt >= Timing.STRAIGHT_BACK) {
            away = 0;
            inARow = 0;
        }
        return away > 0;
    }

    /** Returns whether the next write waits. */
    boolean noteRelease(long now, boolean endsTurn, boolean quickStore) {
        away = isAnyAway(now) ? away + 1 : 1;
        releasedAt = now;
        awaited = endsTurn && inARow >= (quickStore ? HABIT : 1);
        return awaited;
    }

    boolean areAwaited() {
        return awaited;
    }

    /** Returns whether further callers are away. */
    boolean noteRequest(long now) {
        if (isAnyAway(now)) {
            away--;
            inARow = Math.min(inARow + 1, HABIT);
        }
        return away > 0;
    }

    void noteWrite() {
        awaited = false;
    }
}
