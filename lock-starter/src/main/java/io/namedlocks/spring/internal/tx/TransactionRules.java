package io.namedlocks.spring.internal.tx;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.spring.internal.Engines;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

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
                listeners.add(new Listener());
                manager.setTransactionExecutionListeners(listeners);
            }
        }
        return bean;
    }

    /** Makes the engine follow Spring's transactions. Doing it twice is harmless. */
    public static void applyTo(Engine engine) {
        engine.useTransactions(LockedTransaction::current);
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private static final class Listener implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null && ownsSynchronization(transaction)) {
                LockedTransaction.begin(WholeBody.claim(transaction.getTransactionName()));
            }
        }

        /** Comes after every synchronization's {@code beforeCommit}, so it is the last chance to roll back. */
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            LockedTransaction locked = ownsSynchronization(transaction) ? LockedTransaction.current() : null;
            if (locked != null) {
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
