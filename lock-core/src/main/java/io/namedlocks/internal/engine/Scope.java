package io.namedlocks.internal.engine;

import io.namedlocks.LockLostException;
import io.namedlocks.spi.LockScope;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A body under a hold, and what a loss does to it: an interrupt, unless a commit is in flight, and then the call's
 * failure, unless the body's whole work has committed. The monitor guards those two conditions.
 */
abstract class Scope extends Handle implements LockScope {
    final @Nullable Scope outer;

    /** Whether the body has returned its outcome. */
    volatile boolean left;

    boolean succeeded;
    private int commits;
    private boolean ownTransactionBegan;
    private boolean ownTransactionEnded;
    private boolean settled;

    Scope(Hold hold, @Nullable Scope outer) {
        super(hold);
        this.outer = outer;
    }

    /** The hold that has the ticket for a name that one of these running bodies holds. */
    static @Nullable Hold takerOf(@Nullable Scope innermost, Engine engine, String name) {
        for (Scope scope = innermost; scope != null; scope = scope.outer) {
            Hold taker = scope.hold.engine() == engine && !scope.left && !scope.hold.isClosed()
                    ? scope.hold.takerOf(name)
                    : null;
            if (taker != null) {
                return taker;
            }
        }
        return null;
    }

    /** Stops the body. Called under the monitor. */
    abstract void interrupt();

    /** Whether any of the body's work may still be running. */
    abstract boolean isRunning();

    @Override
    final void onLoss() {
        interruptIfLost();
        super.onLoss();
    }

    final synchronized void interruptIfLost() {
        // After the body's own commit or rollback, an interrupt could only hit the return of the connection.
        if (hold.isLost() && hold.options.interruptOnLoss && !left && commits == 0 && !ownTransactionEnded) {
            interrupt();
        }
    }

    /** What the call ends with, given the body's own failure or null. */
    final @Nullable Throwable outcome(@Nullable Throwable failure) {
        Loss loss = hold.loss();
        if (loss == null || isSettled() || failure instanceof LockLostException || failure instanceof Error) {
            succeeded = failure == null;
            return failure;
        }
        LockLostException lost = loss.get();
        if (failure != null) {
            lost.addSuppressed(failure);
        }
        return lost;
    }

    private synchronized boolean isSettled() {
        return settled;
    }

    /** Whether a transaction that begins now, with this name, is the body's whole work. */
    final synchronized boolean claims(@Nullable String transactionName) {
        boolean own =
                !ownTransactionBegan && transactionName != null && transactionName.equals(hold.options.transactionName);
        ownTransactionBegan |= own;
        return own;
    }

    /** Holds off interrupts until {@link #commitEnded}. Returns false if the body is over. */
    synchronized boolean commitStarting() {
        commits++;
        return true;
    }

    /** Throws if a transaction that began in this body must not commit. */
    void checkCommit() {
        hold.checkNotLost();
    }

    void commitEnded(boolean own, boolean committed) {
        synchronized (this) {
            commits--;
            ownTransactionEnded |= own;
            settled |= own && committed;
        }
        interruptIfLost();
    }

    /** A round and a lock on one method share its transaction. */
    @Override
    public final void workContinues() {
        synchronized (this) {
            ownTransactionEnded = false;
            settled = false;
        }
        interruptIfLost();
        if (outer != null && Objects.equals(outer.hold.options.transactionName, hold.options.transactionName)) {
            outer.workContinues();
        }
    }
}
