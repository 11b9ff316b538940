package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;

/**
 * The grant rule, for every store: a request is granted when nothing waits ahead of it and no holder conflicts.
 *
 * <p>Each request has a number of permits, which is how many holders it accepts, itself included: 1 if it is exclusive,
 * and {@link #UNLIMITED} if it is plainly shared. So the holders of a name are always the front of its queue, and there are
 * never more of them than any one of them accepts.
 */
public final class GrantRule {
    /** The permits of a shared request that has set none. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private GrantRule() {}

    /**
     * Whether a request may be granted.
     *
     * @param waiterAhead whether any request ahead of it is still waiting
     * @param holders how many hold the name
     * @param heldPermits the fewest permits among the holders, or {@link #UNLIMITED} if there are none
     * @param askedPermits the permits of the request
     */
    public static boolean admits(boolean waiterAhead, int holders, int heldPermits, int askedPermits) {
        return !waiterAhead && holders < Math.min(heldPermits, askedPermits);
    }

    /** Whether these permits are neither exclusive nor plainly shared, so that the number of holders matters. */
    public static boolean counts(int permits) {
        return permits > 1 && permits < UNLIMITED;
    }

    public static LockMode modeOf(int permits) {
        return permits == 1 ? LockMode.EXCLUSIVE : LockMode.SHARED;
    }
}
