package io.namedlocks.store;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One registry's connection to a shared store: ordered lists of opaque entries under keys, and leases for nodes. A store
 * knows nothing of modes, rounds or documents.
 *
 * <p><b>Text.</b> A key is any well-formed Unicode of up to 2,100 UTF-8 bytes, NUL included, compared and ordered by
 * those bytes. Node ids and entry ids (up to 64 characters) and payloads (up to 1 MB) use only {@code A-Za-z0-9_.-}.
 *
 * <p><b>Threads.</b> Only {@link #open} and {@link #close} block. The other methods return at once, from any thread, and
 * report failure through the future. Futures may complete on an I/O thread. The engine times calls out itself, and
 * treats a failed or silent write as one that may have happened or may still happen.
 *
 * <p><b>Safety.</b> The engine grants a lock from any record that it is shown, by a reply, a read or a wake-up. So a
 * record must show only what is committed, and the store itself may remove a node's entries only once that node has left,
 * or its lease has run out on the store's clock and can never be renewed. A store that may have lost writes must end all
 * leases, and then neither write nor sweep until those leases would have run out.
 */
public interface LockStore extends AutoCloseable {
    /** Hears that a record has changed. A hint: it may be lost, late or repeated. */
    @FunctionalInterface
    interface WakeUps {
        /** Takes the key, and the record where it fits the message. Does not block. */
        void wake(String key, @Nullable StoreRecord record);
    }

    /** A short name for logs and health, such as {@code redis}. */
    String name();

    /**
     * Connects, and checks that the store is safe to use. Called once.
     *
     * @param namespace sets these records, leases and wake-ups apart from those of any other namespace
     * @param lease how long a lease lasts after the store has taken a join or a renewal
     * @param timeout how long the engine waits for a call; a guide for socket time-outs
     * @throws StoreSetupException if the store can't be used
     */
    void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps);

    /**
     * Gives a lease to a node id that was never used before, and turns wake-ups from the previous id to this one.
     *
     * @return zero, or how long the store will take no writes because it may have lost some; the lease counts either way
     */
    CompletableFuture<Duration> join(String node);

    /** Whether the last join's pause is only because the namespace is new to the store. It changes what the log says. */
    default boolean isFirstStart() {
        return false;
    }

    /**
     * Extends a lease unless it has run out or ended. Must not queue behind writes, reads or sweeps. It is called about once
     * a second, which is the store's occasion to keep its idle connections alive.
     */
    CompletableFuture<Renewal> renew(String node);

    /** Ends a lease at once. The node's entries are left to {@link #sweep}. */
    CompletableFuture<Void> leave(String node);

    /**
     * Applies edits to distinct keys. Each edit is atomic, and is durable before anybody sees it, but for the removal of an
     * entry that ends with a lease: a loss of that write ends the lease too. The whole write is
     * refused unless the node has a lease and {@code number} is above that of each of its earlier writes; that check is
     * atomic with the edits.
     */
    CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits);

    /** Whether a write is sent on without waiting for the answer to the one before. If so, the engine may have several
     * out, and lets the release of a name that other nodes want travel behind its caller. */
    default boolean pipelinesWrites() {
        return false;
    }

    /** Reads one record for each key, in the order of the keys. It shows every write that was answered before the call. */
    CompletableFuture<ReadReply> read(List<String> keys);

    /** As {@link #read} for one key or more, without the clock. A store overrides it if that is quicker. */
    default CompletableFuture<List<StoreRecord>> peek(List<String> keys) {
        return read(keys).thenApply(ReadReply::records);
    }

    /**
     * Reads, in key order, the first {@code limit} records whose keys start with {@code prefix} and come after
     * {@code after} (empty for the first page). Fewer than {@code limit} means that there are no more. The cost follows
     * the size of the page.
     */
    CompletableFuture<ReadReply> scan(String prefix, String after, int limit);

    /**
     * Ends the leases that have run out, then removes a bounded number of the entries that belong to a node without a
     * lease or are past their {@link Entry#expiresAt()}. It changes versions and sends wake-ups as an edit does. In the
     * end nothing is left of a node without a lease. Several nodes may sweep at once.
     *
     * @return whether there is more to remove right now
     */
    CompletableFuture<Boolean> sweep();

    /** Whether wake-ups are being delivered. While they are not, waiters poll. */
    boolean deliversWakeUps();

    /**
     * Has later joins and renewals use a connection that is opened after this call, to the configured address. Calls in
     * flight go on, and must not hold up the later ones. The engine calls this several times a lease, and relies only on what
     * such a connection answers: an older one may reach a primary that has been replaced.
     */
    default void reconnectLease() {}

    /** Drops the connections, because a call got no answer in time or the server may have changed. Later calls use new ones. */
    default void reconnect() {}

    /** Closes the connections and threads that this store opened. */
    @Override
    void close();
}
