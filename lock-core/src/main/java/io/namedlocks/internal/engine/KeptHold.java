package io.namedlocks.internal.engine;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A pin that keeps a hold's names until a transaction ends, even if the hold is closed before. */
public final class KeptHold {
    private final Hold hold;
    private final ThreadHolds threadHolds;
    private final Transactions.Transaction transaction;
    private final boolean pinned;
    private boolean ended;

    private KeptHold(Hold hold, ThreadHolds threadHolds, Transactions.Transaction transaction) {
        this.hold = hold;
        this.threadHolds = threadHolds;
        this.transaction = transaction;
        // A lost hold can't be pinned, but its transaction must still learn that it has to roll back.
        this.pinned = hold.pin();
    }

    /** Keeps the hold for the transaction, unless it only joins holds that are kept for it already. */
    static void keep(Hold hold, ThreadHolds threadHolds, Transactions.Transaction transaction) {
        if (hold.isReentry() && hold.ties().joined.values().stream().allMatch(taker -> isKeptFor(taker, transaction))) {
            return;
        }
        KeptHold kept = new KeptHold(hold, threadHolds, transaction);
        hold.ties().kept = kept;
        try {
            transaction.enlist(kept);
        } catch (RuntimeException | Error failure) {
            kept.transactionEnded();
            throw failure;
        }
    }

    private static boolean isKeptFor(Hold hold, Transactions.Transaction transaction) {
        KeptHold kept = hold.ties().kept;
        return kept != null && kept.isFor(transaction);
    }

    /** A hold that is closed inside a transaction that began after it was taken is kept as well. */
    static void beforeClosing(Hold hold) {
        Ties ties = hold.tiesIfAny();
        if ((ties == null || ties.kept == null) && hold.thread() == Thread.currentThread() && hold.wasGranted()) {
            Transactions.Transaction transaction = hold.callersTransaction();
            if (transaction != null && !hold.isClosed()) {
                keep(hold, ThreadHolds.current(), transaction);
                ties = hold.tiesIfAny();
            }
        }
        KeptHold kept = ties == null ? null : ties.kept;
        if (kept != null) {
            kept.offer();
        }
    }

    private synchronized void offer() {
        if (!ended) {
            threadHolds.offer(this);
        }
    }

    public Hold hold() {
        return hold;
    }

    /** False once the transaction has ended or the handle was detached. */
    public synchronized boolean isKept() {
        return !ended;
    }

    boolean isFor(Transactions.@Nullable Transaction other) {
        return transaction.equals(other);
    }

    /** Takes out the pin, and waits for the release if that frees the names. */
    public void transactionEnded() {
        endAll(List.of(this));
    }

    /** As {@link #transactionEnded()} for each, but with one wait for all the releases. */
    public static void endAll(Collection<KeptHold> all) {
        all.stream().map(KeptHold::end).toList().forEach(Futures::join);
    }

    private @Nullable CompletableFuture<Void> end() {
        synchronized (this) {
            if (ended) {
                return null;
            }
            ended = true;
            threadHolds.withdraw(this);
            hold.ties().kept = null;
        }
        hold.loss(); // A lease that ran out unseen counts as a loss, not as a release.
        return pinned ? hold.unpin() : null;
    }
}
