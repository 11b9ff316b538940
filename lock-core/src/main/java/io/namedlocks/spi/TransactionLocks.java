package io.namedlocks.spi;

import io.namedlocks.internal.engine.Transaction;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The locks of one physical transaction: those that are kept for it, and those that it runs under. A framework makes one
 * when a transaction begins, lists it in {@link Transactions}, and tells it of the commit.
 */
public interface TransactionLocks {

    /** Asks whether a transaction already reads from a snapshot, in which later commits do not show. */
    @FunctionalInterface
    interface Snapshot {

        /** Where and why, such as {@code MariaDB at REPEATABLE READ}; null if its next read will be fresh. */
        @Nullable
        String describe();
    }
    /** For a transaction of this thread, which runs under the thread's bodies and open handles. */
    static TransactionLocks onThisThread(@Nullable String name, Snapshot snapshot) {
        return Transaction.onThisThread(name, snapshot);
    }

    /** For a transaction of async work, which runs under that body and those around it. */
    static TransactionLocks within(@Nullable LockScope body, @Nullable String name, Snapshot snapshot) {
        return Transaction.within(body, name, snapshot);
    }

    /** Whether the transaction has any locks at present. */
    boolean hasLocks();

    /** Holds off the interrupts of a loss until {@link #ended}. To be called before a rollback. */
    void shield();

    /**
     * As {@link #shield()}, and then checks the locks. To be called as late as possible before the commit.
     *
     * @throws io.namedlocks.NamedLockException if the transaction must roll back
     */
    void beforeCommit();

    /** Lets go of the kept locks, once the transaction has committed. The stage never fails. */
    CompletionStage<Void> release();

    /** As {@link #release()}, when the transaction is over. */
    CompletionStage<Void> ended(boolean committed);
}
