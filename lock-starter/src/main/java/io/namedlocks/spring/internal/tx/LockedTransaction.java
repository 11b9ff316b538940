package io.namedlocks.spring.internal.tx;

import io.namedlocks.LockLostException;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.KeptHold;
import io.namedlocks.internal.engine.ThreadHolds;
import io.namedlocks.internal.engine.Transactions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One physical transaction, with the holds that are kept for it. Savepoints share it; a suspended parent has its own.
 *
 * <p>It is the first synchronization in each phase. So {@code afterCommit} callbacks, such as a transaction-aware cache's
 * writes, still run under the locks, and {@code afterCompletion} callbacks, such as transactional event listeners, find
 * them released.
 */
final class LockedTransaction implements Transactions.Transaction, TransactionSynchronization {
    private static final ThreadLocal<@Nullable LockedTransaction> CURRENT = new ThreadLocal<>();

    private final List<KeptHold> kept = new ArrayList<>();
    private final Set<Hold> shielded = new HashSet<>();
    private final @Nullable Hold wholeBody;
    private final Runnable refreshOlderReads;
    private boolean committed;
    private volatile boolean over;

    private LockedTransaction(@Nullable Hold wholeBody, Runnable refreshOlderReads) {
        this.refreshOlderReads = refreshOlderReads;
        this.wholeBody = wholeBody;
    }

    static LockedTransaction begin(@Nullable Hold wholeBody, Runnable refreshOlderReads) {
        LockedTransaction transaction = new LockedTransaction(wholeBody, refreshOlderReads);
        TransactionSynchronizationManager.registerSynchronization(transaction);
        CURRENT.set(transaction);
        return transaction;
    }

    /** This thread's transaction, unless it has none or that has committed and released. */
    static @Nullable LockedTransaction current() {
        if (!TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return null;
        }
        LockedTransaction transaction = CURRENT.get();
        if (transaction == null || transaction.over) {
            return begin(null, () -> {}); // Its manager is not a bean, so nobody heard it begin.
        }
        return transaction.committed && transaction.kept.isEmpty() ? null : transaction;
    }

    @Override
    public void enlist(KeptHold hold) {
        kept.add(hold);
    }

    /** Holds off loss interrupts until the end, and throws if a lock that covers this transaction is lost. */
    void checkLocks() {
        shield();
        for (Hold hold : shielded) {
            hold.checkNotLost();
        }
    }

    /** Brings up to date the entities that the thread had loaded before this transaction began. */
    void refreshOlderReads() {
        refreshOlderReads.run();
    }

    boolean hasLocks() {
        return !shielded.isEmpty();
    }

    private void shield() {
        ThreadHolds.scopes().forEach(this::shield);
        ThreadHolds.openHandles().forEach(this::shield);
        RunningBody.forEach(this::shield);
        for (KeptHold hold : kept) {
            if (hold.isKept()) {
                shield(hold.hold());
            }
        }
    }

    private void shield(Hold hold) {
        if (shielded.add(hold)) {
            try {
                hold.commitStarting();
            } catch (LockLostException reportedByCheckLocks) {
                // The other holds must be shielded too, and a rollback must go on.
            }
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        CURRENT.set(null);
        if (committed) {
            release(); // An afterCommit callback starts a transaction of its own, which may need the same lock.
        }
    }

    @Override
    public void resume() {
        CURRENT.set(this);
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        checkLocks();
    }

    /** An interrupt can break a rollback as it can a commit. */
    @Override
    public void beforeCompletion() {
        shield();
    }

    @Override
    public void afterCommit() {
        committed = true;
    }

    @Override
    public void afterCompletion(int status) {
        over = true;
        if (equals(CURRENT.get())) {
            CURRENT.set(null);
        }
        release();
        for (Hold hold : shielded) {
            if (!hold.equals(wholeBody)) {
                hold.commitEnded(false);
            } else if (status == STATUS_COMMITTED) {
                hold.commitEnded(true);
            } // After a whole body's rollback an interrupt could only hit the return of the connection.
        }
    }

    private void release() {
        KeptHold.endAll(kept);
        kept.clear();
    }
}
