package io.namedlocks.internal.engine;

import io.namedlocks.LockInfo;
import io.namedlocks.LockStoreException;
import io.namedlocks.spi.QueueState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The queues of all names, in this process or in a store. Runs no user code, and blocks only where it says so. */
public interface LockTable {
    /** What became of a ticket on the spot. */
    enum Admission {
        GRANTED,
        SKIPPED,
        /** The outcome will be announced to the ticket, possibly before {@link #enqueue} returns. */
        QUEUED
    }

    Ticket newTicket(Hold hold, String name);

    Admission enqueue(Ticket ticket);

    /**
     * Releases or withdraws a ticket. Does nothing to one that is in no queue.
     *
     * @return null, or a stage that a releasing caller should wait for; it ends within a bounded time and never fails
     */
    @Nullable
    CompletableFuture<Void> remove(Ticket ticket);

    /** This node's granted tickets for a name. */
    List<? extends Ticket> holders(String name);

    /** Whether the ticket is known to be queued, and to have no turn before a present holder leaves. */
    boolean isBlocked(Ticket ticket);

    /** The fewest permits among a waiting ticket and this node's waiters ahead of it. It may walk them all. */
    int permitsUpTo(Ticket waiter);

    /** All of this node's granted and waiting tickets. */
    List<Ticket> tickets();

    /** What this node knows of a name's queue without asking the store. */
    Summary summary(String name);

    /** Why the store is to blame for this ticket's wait, or null if it is not. */
    @Nullable
    LockStoreException storeFailure(Ticket ticket);

    /** The first {@code limit} names in use that start with {@code prefix} and follow {@code after}. Blocks for I/O. */
    List<QueueState> page(String prefix, String after, int limit);

    /** Takes the name from the holder with this token, and says whether there was one. Blocks for I/O. */
    boolean evict(String name, long token);

    /** Gives up the node's lease and closes the store. Blocks for I/O. */
    void close();

    /**
     * What a message says of a name's queue. Making one does not walk the waiters, of which there may be very many.
     *
     * @param holders the holders
     * @param waiting how many wait
     */
    record Summary(List<LockInfo> holders, int waiting) {}
}
