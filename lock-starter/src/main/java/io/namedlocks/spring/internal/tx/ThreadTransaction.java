package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A transaction of a {@code PlatformTransactionManager}. */
public final class ThreadTransaction extends TrackedTransaction implements TransactionSynchronization {

    /** Innermost first. A JTA transaction may be ended by another thread. */
    private static final ThreadLocal<Deque<ThreadTransaction>> ALL =
            ThreadLocal.withInitial(ConcurrentLinkedDeque::new);

    /** Brings up to date the entities that the thread had loaded before this transaction began. */
    final Runnable refreshOlderReads;

    private final Deque<ThreadTransaction> all = ALL.get();
    private boolean setAside;

    private ThreadTransaction(@Nullable String name, Map<Object, Object> resources, Runnable refreshOlderReads) {
        super(TransactionLocks.onThisThread(name), resources);
        this.refreshOlderReads = refreshOlderReads;
    }

    static ThreadTransaction begin(@Nullable String name, Map<Object, Object> resources, Runnable refreshOlderReads) {
        ThreadTransaction transaction = new ThreadTransaction(name, resources, refreshOlderReads);
        TransactionSynchronizationManager.registerSynchronization(transaction);
        transaction.all.push(transaction);
        return transaction;
    }

    /** The transaction whose synchronizations are active on this thread, if there is one. */
    static @Nullable ThreadTransaction current() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return null;
        }
        ThreadTransaction innermost = ALL.get().peek();
        // Nobody hears the beginning of one whose manager is not a bean.
        return innermost == null || innermost.suspended ? begin(null, Map.of(), () -> {}) : innermost;
    }

    static Transactions all() {
        var unused = current();
        Deque<ThreadTransaction> all = ALL.get();
        return all.isEmpty() ? Transactions.NONE : sort(all, ThreadTransaction::isOpen);
    }

    boolean isOpen() {
        return !setAside && isOpen(TransactionSynchronizationManager.getResourceMap());
    }

    /** Counts the current transaction as suspended ahead of the advice that will suspend it. The result undoes that. */
    public static @Nullable Runnable setAside() {
        ThreadTransaction current = current();
        if (current == null || current.setAside) {
            return null;
        }
        current.releaseIfCommitted().toCompletableFuture().join();
        current.setAside = true;
        return () -> current.setAside = false;
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        suspended = true;
        releaseIfCommitted().toCompletableFuture().join();
    }

    @Override
    public void resume() {
        suspended = false;
    }

    @Override
    public void beforeCommit(boolean readOnly) {
        locks.beforeCommit();
    }

    /** An interrupt can break a rollback as it can a commit. */
    @Override
    public void beforeCompletion() {
        locks.shield();
    }

    @Override
    public void afterCommit() {
        committed = true;
    }

    @Override
    public void afterCompletion(int status) {
        all.remove(this);
        locks.ended(status == STATUS_COMMITTED).toCompletableFuture().join();
    }
}
