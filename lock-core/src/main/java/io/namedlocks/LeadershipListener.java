package io.namedlocks;

/**
 * Hears of one candidate's terms. Calls come one at a time, on the registry's executor, and by turns: each
 * {@link #elected} is followed by one {@link #revoked} of the same term.
 */
@FunctionalInterface
public interface LeadershipListener {
    /**
     * A term has begun. Start the leader's work, or do it here while {@link Leadership#isLeader()}. If this method throws,
     * the candidate resigns, and stands again after a second.
     */
    void elected(Leadership leadership, long term);

    /** The term is over: stop the leader's work. After a lost lease or an eviction, a successor may already lead. */
    default void revoked(Leadership leadership, long term) {}
}
