package io.namedlocks.internal.cluster;

/**
 * Follows whether the callers of a busy name come straight back for it. Where they do, the write that ends this node's turn waits for
 * their requests. Those would otherwise need a write of their own, or miss the node's next turn. Guarded by the {@link Node}'s monitor.
 */
final class Returns {
    /** The longest that the write waits. */
    final long patience;

    /** How many must have come straight back in a row before it does. */
    private final int habit;

    /** How many have just released, and not come back. */
    private int away;

    private long releasedAt;
    private int inARow;
    private boolean awaited;

    /**
     * On a database a further write costs several times the wait. On a quick store a wait in vain costs more than a whole turn,
     * and a timer that rings in every turn would slow that down.
     */
    Returns(boolean quickStore) {
        patience = quickStore ? Timing.RIDE / 4 : Timing.STRAIGHT_BACK;
        habit = quickStore ? 32 : 1;
    }

    boolean isAnyAway(long now) {
        if (away > 0 && now - releasedAt >= Timing.STRAIGHT_BACK) {
            away = 0;
            inARow = 0;
        }
        return away > 0;
    }

    /** Returns whether the next write waits. */
    boolean noteRelease(long now, boolean endsTurn) {
        away = isAnyAway(now) ? away + 1 : 1;
        releasedAt = now;
        awaited = endsTurn && inARow == habit;
        return awaited;
    }

    /** Returns whether the next write waits for further requests. */
    boolean noteRequest(long now) {
        if (isAnyAway(now)) {
            away--;
            inARow = Math.min(inARow + 1, habit);
        }
        return awaited && away > 0;
    }

    void noteWrite() {
        awaited = false;
    }
}
