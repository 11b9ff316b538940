package io.namedlocks.internal.cluster;

/**
 * Follows whether the callers of a busy name come straight back for it. Where they do, the write that ends this node's turn waits for
 * their requests. Those would otherwise need a write of their own, or miss the node's next turn. Guarded by the {@link Node}'s monitor.
 */
final class Returns {
    /** How many have just released, and not come back. */
    private int away;

    private long releasedAt;
    private boolean usual;
    private boolean awaited;

    boolean isAnyAway(long now) {
        if (away > 0 && now - releasedAt >= Timing.STRAIGHT_BACK) {
            away = 0;
            usual = false;
        }
        return away > 0;
    }

    /** Returns whether the next write waits. */
    boolean noteRelease(long now, boolean endsTurn) {
        away = isAnyAway(now) ? away + 1 : 1;
        releasedAt = now;
        awaited = usual && endsTurn;
        return awaited;
    }

    /** Returns whether the next write waits for further requests. */
    boolean noteRequest(long now) {
        if (isAnyAway(now) && --away == 0) {
            usual = true;
        }
        return awaited && away > 0;
    }

    void noteWrite() {
        awaited = false;
    }
}
