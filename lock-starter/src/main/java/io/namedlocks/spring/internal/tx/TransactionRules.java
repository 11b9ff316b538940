package io.namedlocks.spring.internal.tx;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Transactions;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Transaction;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Introduces every registry bean to Spring's transactions, and listens to every transaction manager bean. */
public final class TransactionRules implements BeanPostProcessor, PriorityOrdered {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof NamedLockRegistry registry) {
            Engine engine = Engines.find(registry);
            if (engine != null) {
                applyTo(engine);
            }
        } else if (bean instanceof AbstractPlatformTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            if (listeners.stream().noneMatch(Listener.class::isInstance)) {
                listeners.add(new Listener(manager));
                manager.setTransactionExecutionListeners(listeners);
            }
        }
        return bean;
    }

    /** Makes the engine follow Spring's transactions. Doing it twice is harmless. */
    public static void applyTo(Engine engine) {
        engine.useTransactions(new ThreadTransactions());
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private static Runnable refresherOfLoadedEntities() {
        return OptionalLibraries.HIBERNATE ? HibernateSessions.refresherOfLoadedEntities() : () -> {};
    }

    private static final class ThreadTransactions implements Transactions {
        @Override
        public @Nullable Transaction current() {
            return LockedTransaction.current();
        }

        /** What an open transaction has read itself stays as it is: it may have acted on it, or have a snapshot. */
        @Override
        public void granted() {
            if (!TransactionSynchronizationManager.isActualTransactionActive()) {
                refresherOfLoadedEntities().run();
                return;
            }
            LockedTransaction open = LockedTransaction.current();
            if (open != null) {
                open.refreshOlderReads();
            }
        }
    }

    private record Listener(AbstractPlatformTransactionManager manager) implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null && ownsSynchronization(transaction)) {
                LockedTransaction.begin(
                        RunningBody.claim(transaction.getTransactionName()), refresherOfLoadedEntities());
            }
        }

        /** Comes after every synchronization's {@code beforeCommit}, so it is the last chance to roll back. */
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            LockedTransaction locked = ownsSynchronization(transaction) ? LockedTransaction.current() : null;
            if (locked == null) {
                return;
            }
            locked.checkLocks();
            if (OptionalLibraries.HIBERNATE && locked.hasLocks()) {
                // Left to the commit, the flush would come after the check, and it may wait long for row locks.
                HibernateSessions.flush(manager, (TransactionStatus) transaction);
                locked.checkLocks();
            }
        }

        private static boolean ownsSynchronization(TransactionExecution transaction) {
            return transaction instanceof DefaultTransactionStatus status
                    && status.isNewTransaction()
                    && status.isNewSynchronization();
        }
    }
}
