package io.namedlocks.spi;

import io.namedlocks.LeadershipListener;
import io.namedlocks.LockListener;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A registry as meters, health checks and operators see it. A listing gives the first {@code limit} names that start with
 * {@code prefix} and follow {@code after}, which is empty for the first page. Listings and eviction block for the store.
 */
public interface LockAdmin {
    /** What a queue is for. Names of different kinds never collide. */
    enum Kind {
        /** A user's lock. */
        LOCK,
        /** A running round. */
        ROUND,
        /** An election. The holder is the leader, its token the term, and the waiters its successors. */
        LEADER,
        /** The saves of a document. */
        DOCUMENT
    }

    /** Lists the cluster's queues. */
    List<QueueState> queues(Kind kind, String prefix, String after, int limit);

    /** Lists the cluster's last rounds. A round is listed from its first run until its record expires. */
    List<RoundInfo> rounds(String prefix, String after, int limit);

    /** Takes a name from the holder with this token, and says whether there was one. */
    boolean evict(Kind kind, String name, long token);

    /** This node's holds and waiting requests, without the library's own. */
    List<ActiveRequest> activity();

    /** The name of this node. */
    String nodeName();

    /** The time on the registry's clock. */
    Instant now();

    /** How this node stands with its store; empty if it has none. */
    Optional<StoreStatus> storeStatus();

    /** Whether the registry has begun to shut down. */
    boolean isClosed();

    /** Adds a listener to the requests. */
    void addLockListener(LockListener listener);

    /** Adds a listener to the rounds. */
    void addRoundListener(RoundListener listener);

    /** Adds a listener to all of this node's candidates. It also hears of the terms that have already begun. */
    void addLeadershipListener(LeadershipListener listener);

    /** Withdraws this node's candidates for good, and waits for the leaders among them to hand over. */
    void closeElections();
}
