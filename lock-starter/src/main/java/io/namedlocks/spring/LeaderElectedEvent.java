package io.namedlocks.spring;

import io.namedlocks.Leadership;

/**
 * Published when a candidate of the application's registry is elected. If a listener throws, the candidate resigns.
 *
 * @param leadership the candidate
 * @param term the term that has begun
 */
public record LeaderElectedEvent(Leadership leadership, long term) {
    /** The name of the election. */
    public String name() {
        return leadership.name();
    }
}
