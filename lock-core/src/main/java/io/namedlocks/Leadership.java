package io.namedlocks;

/**
 * One candidate in an election. It waits its turn, leads until it resigns or loses its lease, and then stands again,
 * until it is closed. All methods may be called from any thread.
 */
public interface Leadership extends AutoCloseable {
    /** The name of the election. */
    String name();

    /**
     * Whether this candidate leads. Does no I/O. It turns false before another can be elected, by this node's own lease
     * deadline, and so possibly before the listener is told.
     */
    boolean isLeader();

    /**
     * This candidate's present or last term, or 0 if it has not led yet. A term is a fencing token: it is above every
     * earlier term of the election, on any node. Terms are not consecutive.
     */
    long term();

    /**
     * Ends the term and goes to the back of the queue. Does nothing if this candidate does not lead.
     *
     * <p>The successor is elected once {@link LeadershipListener#revoked} has returned, or the registry's shutdown grace
     * has passed. This method waits for that, unless the listener itself calls it.
     */
    void resign();

    /** As {@link #resign()}, but leaves the election for good. Closing again does nothing. */
    @Override
    void close();
}
