package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import org.jspecify.annotations.Nullable;

/**
 * The grant rule, for every store: a request is granted when nothing waits ahead of it and no holder conflicts.
 *
 * <p>So the holders of a name are always the front of its queue: one exclusive request, or a run of shared ones.
 */
public final class GrantRule {
    private GrantRule() {}

    /**
     * Whether a request may be granted.
     *
     * @param waiterAhead whether any request ahead of it is still waiting
     * @param held the mode of the holders, or null if there are none
     * @param asked the mode of the request
     */
    public static boolean admits(boolean waiterAhead, @Nullable LockMode held, LockMode asked) {
        return !waiterAhead && (held == null || (held == LockMode.SHARED && asked == LockMode.SHARED));
    }
}
