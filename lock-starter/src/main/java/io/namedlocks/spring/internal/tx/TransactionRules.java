package io.namedlocks.spring.internal.tx;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.BlockingHooks;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.spi.Transactions;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Introduces every registry bean to Spring's transactions, and listens to every transaction manager bean. */
public final class TransactionRules implements BeanPostProcessor, PriorityOrdered {
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof NamedLockRegistry registry) {
            Optional.ofNullable(registry.spi()).ifPresent(TransactionRules::applyTo);
        } else if (bean instanceof AbstractPlatformTransactionManager manager) {
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            if (listeners.stream().noneMatch(Listener.class::isInstance)) {
                listeners.add(new Listener(manager));
                manager.setTransactionExecutionListeners(listeners);
            }
        } else if (OptionalLibraries.HIBERNATE) {
            NewerVersions.watch(bean);
        }
        return OptionalLibraries.REACTOR ? ReactiveCommitAdvisor.wrapIfOperator(bean) : bean;
    }

    /** Makes the engine follow Spring's transactions. Doing it twice is harmless. */
    public static void applyTo(LockEngine engine) {
        engine.setHooks(new Hooks());
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private static final class Hooks implements BlockingHooks {

        @Override
        public Transactions transactions() {
            return ThreadTransaction.all();
        }

        @Override
        public @Nullable Watcher waiting(ActiveRequest request) {
            return OptionalLibraries.JDBC ? ConnectionWatcher.of(request) : null;
        }

        @Override
        public void granted(HeldLock lock, boolean newly) {
            if (OptionalLibraries.HIBERNATE) {
                HibernateSessions.catchUp(lock, newly);
            }
        }
    }

    private record Listener(AbstractPlatformTransactionManager manager) implements TransactionExecutionListener {
        @Override
        public void beforeBegin(TransactionExecution transaction) {
            if (OptionalLibraries.HIKARI) {
                PoolGuard.awaitTurn(manager);
            }
        }

        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (OptionalLibraries.HIKARI) {
                PoolGuard.endTurn();
            }
            if (failure == null && ownsSynchronization(transaction)) {
                ThreadTransaction.begin(manager, transaction.getTransactionName());
            }
        }

        /** Comes after every synchronization's {@code beforeCommit}, so it is the last chance to roll back. */
        @Override
        public void beforeCommit(TransactionExecution transaction) {
            ThreadTransaction locked = ownsSynchronization(transaction) ? ThreadTransaction.current() : null;
            if (locked == null) {
                return;
            }
            locked.locks.beforeCommit();
            if (OptionalLibraries.HIBERNATE && locked.locks.hasLocks()) {
                // Left to the commit, the flush would come after the check, and it may wait long for row locks.
                HibernateSessions.flush(manager, (TransactionStatus) transaction);
                locked.locks.beforeCommit();
            }
        }

        private static boolean ownsSynchronization(TransactionExecution transaction) {
            return transaction instanceof DefaultTransactionStatus status
                    && status.isNewTransaction()
                    && status.isNewSynchronization();
        }
    }
}
