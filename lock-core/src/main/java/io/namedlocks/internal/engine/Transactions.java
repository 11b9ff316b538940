package io.namedlocks.internal.engine;

import org.jspecify.annotations.Nullable;

/** How the engine learns of the caller's transaction, without knowing any transaction API. */
@FunctionalInterface
public interface Transactions {
    /** An open transaction. Equal objects stand for the same one; a suspended parent and its child differ. */
    interface Transaction {
        /**
         * Takes a hold that is kept for this transaction. Unless {@link KeptHold#isKept()} has turned false, the
         * transaction must check it with {@link Hold#commitStarting()} before it commits, and must call
         * {@link KeptHold#transactionEnded()} once it has committed or rolled back.
         */
        void enlist(KeptHold kept);
    }

    /** This thread's open transaction, or null if it has none or the one it has is already over. Called on each request. */
    @Nullable
    Transaction current();

    /** A blocking request of this thread has new names, so what the thread read before may be stale. A failure fails it. */
    default void granted() {}
}
