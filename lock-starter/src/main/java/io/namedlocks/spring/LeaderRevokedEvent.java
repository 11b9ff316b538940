package io.namedlocks.spring;

import io.namedlocks.Leadership;

/**
 * Published when a term is over, once for each {@link LeaderElectedEvent}.
 *
 * @param leadership the candidate
 * @param term the term that has ended
 */
public record LeaderRevokedEvent(Leadership leadership, long term) {
    /** The name of the election. */
    public String name() {
        return leadership.name();
    }
}
