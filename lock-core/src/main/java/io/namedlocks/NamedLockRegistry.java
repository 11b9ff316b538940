package io.namedlocks;

import io.namedlocks.documents.DocumentLockListener;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.store.LockStore;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * Fair, named locks: one node's view of one store. Safe for any number of threads.
 *
 * <pre>{@code
 * NamedLockRegistry locks = NamedLockRegistry.inMemory();
 * Draft saved = locks.request("draft:42").call(lock -> save(edit(load()), lock.token()));
 * }</pre>
 *
 * <p>A name is 1 to 512 characters of well-formed Unicode, compared exactly. A leading {@code -} is reserved.
 */
public interface NamedLockRegistry extends AutoCloseable {
    /** A registry whose locks cover this JVM only, and only the users of this registry. */
    static NamedLockRegistry inMemory() {
        return builder().build();
    }

    /** Starts a registry with other settings, or on a shared store. */
    static Builder builder() {
        return new RegistryBuilder();
    }

    /**
     * Starts a request. Several names are de-duplicated and taken in one global order, all or none.
     *
     * @throws IllegalArgumentException if a name is not valid
     */
    LockRequest request(String name, String... more);

    /** As {@link #request(String, String...)}, for 1 to 10,000 names. */
    LockRequest request(Collection<String> names);

    /** The write lock of {@link #asReadWriteLock}. */
    default Lock asLock(String name) {
        return asReadWriteLock(name).writeLock();
    }

    /**
     * A name as the JDK's lock, in shared mode for reading. It is fair, has no conditions, and is re-entrant for a thread across
     * all adapters of the name. Only that thread may unlock it. A writer may take the read lock, and the name stays exclusive until
     * it has unlocked both; a reader can't take the write lock. {@code lock()} has no time-out.
     *
     * <p>Locking may fail with a {@link NamedLockException}, as {@link LockRequest#acquire()} does. After a loss, locking again and
     * the last {@code unlock()} throw {@link LockLostException}.
     *
     * @throws IllegalArgumentException if the name is not valid
     */
    ReadWriteLock asReadWriteLock(String name);

    /** The holders and waiters of every name, across the cluster. */
    default LockSnapshot query() {
        return query("");
    }

    /** The holders and waiters of the names that start with {@code prefix}, across the cluster. */
    LockSnapshot query(String prefix);

    /**
     * Takes a lock from the holder that has this token, on any node. The holder sees a loss.
     *
     * @return false if no holder of the name has that token
     */
    boolean evict(String name, long token);

    /**
     * Returns normally if this thread holds the name: in a running body, by an undetached handle, or for its transaction.
     *
     * @throws IllegalStateException if it does not
     * @throws LockLostException if a running body of this thread has lost it
     */
    void assertHeld(String name);

    /** The check-outs that are kept on this registry's store. */
    DocumentLocks documents();

    /** Starts a round. Its name follows the rules for lock names, but never collides with a lock's. */
    Round round(String name);

    /** The interface for frameworks. A decorator passes on its delegate's, and does not see what goes through it. */
    LockEngine spi();

    /**
     * Stands for election as the one lasting leader of this name, and returns at once. Candidates are elected in the order
     * in which they stood. An election's name follows the rules for lock names, but never collides with a lock's.
     *
     * @throws LockAbortedException if the registry is closed
     */
    Leadership elect(String name, LeadershipListener listener);

    /** As {@link #elect(String, LeadershipListener)}, for a caller that asks {@link Leadership#isLeader()} instead. */
    default Leadership elect(String name) {
        return elect(name, (leadership, term) -> {});
    }

    /** The leader of an election, on any node, as the store has it. Its {@link LockInfo#token()} is the term. */
    Optional<LockInfo> leader(String name);

    /**
     * Ends a leader's term, on any node. It is told, and goes to the back of the queue.
     *
     * @return false if that is not the present term
     */
    boolean evictLeader(String name, long term);

    /**
     * Hands over leaderships, refuses new requests, aborts waiters, lets other threads' holds finish within the grace period, releases, and
     * closes the store's connections. Closing again does nothing.
     */
    @Override
    void close();

    /** The settings of a registry. */
    interface Builder {
        /** Shares the locks through a store, which needs a {@link #namespace}. The registry opens and closes it. */
        Builder store(LockStore store);

        /** Sets the namespace within which registries exclude each other: 1 to 64 ASCII letters, digits or {@code _.:-}. */
        Builder namespace(String namespace);

        /** Sets the name that queries and messages show for this node. The default has the host and the process id. */
        Builder nodeName(String nodeName);

        /** Sets the default wait. The default is 30 seconds. */
        Builder timeout(Duration timeout);

        /** Sets how long a silent node keeps its locks: at least a second, by default 15. Use one value on all nodes. */
        Builder lease(Duration lease);

        /** Sets how long {@link NamedLockRegistry#close()} waits for holders. The default is 10 seconds. */
        Builder shutdownGrace(Duration grace);

        /** Sets how many requests may wait on this node before further ones are refused. The default is 120,000. */
        Builder maxWaiters(int maxWaiters);

        /** Sets where async bodies and completions run. It must not run them on the calling thread. */
        Builder executor(Executor executor);

        /** Adds a listener. */
        Builder listener(LockListener listener);

        /** Turns document locks on or off. They are on by default. */
        Builder documentsEnabled(boolean enabled);

        /** Sets the expiry of document locks that ask for none, as {@code expiresAfter} does. By default they have none. */
        Builder documentExpiry(Duration expiry);

        /** Adds a listener for document locks. */
        Builder documentListener(DocumentLockListener listener);

        /**
         * Builds the registry and opens its store.
         *
         * @throws LockStoreException if the store can't be reached or is not safe to use
         */
        NamedLockRegistry build();
    }
}
