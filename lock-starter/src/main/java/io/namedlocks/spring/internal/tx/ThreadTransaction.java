package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.ResourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/** A transaction of a {@code PlatformTransactionManager}. */
public final class ThreadTransaction extends TrackedTransaction implements TransactionSynchronization {

    /** Innermost first. A JTA transaction may be ended by another thread. */
    private static final ThreadLocal<Deque<ThreadTransaction>> ALL =
            ThreadLocal.withInitial(ConcurrentLinkedDeque::new);

    private final Deque<ThreadTransaction> all = ALL.get();
    private final @Nullable PlatformTransactionManager manager;
    private boolean setAside;

    private ThreadTransaction(@Nullable PlatformTransactionManager manager, @Nullable String name) {
        super(
                snapshot -> TransactionLocks.onThisThread(name, snapshot),
                OptionalLibraries.JDBC && !isBegunByTest() ? new Snapshots.Jdbc() : null,
                resourcesOf(manager));
        this.manager = manager;
    }

    private static Map<Object, Object> resourcesOf(@Nullable PlatformTransactionManager manager) {
        if (!(manager instanceof ResourceTransactionManager own)) {
            return Map.of();
        }
        Object key = TransactionSynchronizationUtils.unwrapResourceIfNecessary(own.getResourceFactory());
        Object holder = TransactionSynchronizationManager.getResource(key);
        return holder == null ? Map.of() : Map.of(key, holder);
    }

    /** A test's own transaction has usually written its fixtures, and has no rival. Threads that the test starts are not meant. */
    private static boolean isBegunByTest() {
        return OptionalLibraries.TESTS
                && StackWalker.getInstance()
                        .walk(frames -> frames.limit(12)
                                .anyMatch(frame -> frame.getClassName()
                                        .equals("org.springframework.test.context.transaction.TransactionContext")));
    }

    static ThreadTransaction begin(@Nullable PlatformTransactionManager manager, @Nullable String name) {
        ThreadTransaction transaction = new ThreadTransaction(manager, name);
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
        return innermost == null || innermost.suspended ? begin(null, null) : innermost;
    }

    static Transactions all() {
        var unused = current();
        Deque<ThreadTransaction> all = ALL.get();
        return all.isEmpty() ? Transactions.NONE : sort(all, ThreadTransaction::isOpen);
    }

    /** Whether this thread has any transaction, even a suspended one. */
    static boolean exists() {
        return !ALL.get().isEmpty();
    }

    /** Shows the manager of each of them. */
    static void forEachManager(Consumer<PlatformTransactionManager> action) {
        ALL.get().stream().map(each -> each.manager).filter(Objects::nonNull).forEach(action);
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
