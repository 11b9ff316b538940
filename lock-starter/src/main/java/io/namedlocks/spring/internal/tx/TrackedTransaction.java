package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One physical transaction of Spring's, on a thread or in a pipeline. Savepoints share it.
 *
 * <p>It is the first synchronization in each phase. So {@code afterCommit} callbacks, such as a transaction-aware cache's
 * writes, still run under the locks, and {@code afterCompletion} callbacks, such as transactional event listeners, find
 * them released.
 */
abstract class TrackedTransaction {

    final TransactionLocks locks;

    /** What its manager bound for it, such as a connection by its data source. */
    final Map<Object, Object> resources;

    volatile boolean committed;

    /** Whether Spring has suspended its synchronizations, which it also does for another manager's transaction. */
    volatile boolean suspended;

    /** Takes what makes its locks, and what looks for its snapshot, if that can be done. */
    TrackedTransaction(
            Function<TransactionLocks.Snapshot, TransactionLocks> locks,
            TransactionLocks.@Nullable Snapshot snapshot,
            Map<Object, Object> resources) {
        this.locks = locks.apply(() -> snapshot == null || committed ? null : snapshot.describe());
        this.resources = resources;
    }

    /** Whether work that is done now, with these resources bound, can still be part of this transaction. */
    boolean isOpen(Map<Object, Object> bound) {
        return !suspended || (!resources.isEmpty() && bound.entrySet().containsAll(resources.entrySet()));
    }

    /** An {@code afterCommit} callback that starts a transaction of its own may need the same locks. */
    final CompletionStage<Void> releaseIfCommitted() {
        return committed ? locks.release() : CompletableFuture.completedFuture(null);
    }

    static <T extends TrackedTransaction> Transactions sort(Iterable<T> innermostFirst, Predicate<T> isOpen) {
        Transactions sorted = new Transactions(new ArrayList<>(1), new ArrayList<>(0));
        innermostFirst.forEach(each -> (isOpen.test(each) ? sorted.open() : sorted.suspended()).add(each.locks));
        return sorted;
    }
}
