package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * A transaction of a {@code ReactiveTransactionManager}. All those of a context are in one list among its resources. The
 * context's monitor guards that, because a transaction's branches can run side by side.
 */
public final class ReactiveTransaction extends TrackedTransaction implements TransactionSynchronization, Ordered {

    private final Deque<ReactiveTransaction> all;

    private ReactiveTransaction(
            @Nullable LockScope body,
            @Nullable String name,
            Map<Object, Object> resources,
            Deque<ReactiveTransaction> all) {
        super(
                snapshot -> TransactionLocks.within(body, name, snapshot),
                OptionalLibraries.R2DBC ? new Snapshots.R2dbc(resources.values()) : null,
                resources);
        this.all = all;
    }

    /**
     * A pipeline's transactions. One that is seen for the first time commits only under the locks that the pipeline runs under.
     *
     * @param setAside whether the open transaction is about to be suspended
     */
    public static Transactions allOf(ContextView pipeline, boolean setAside) {
        TransactionContext context = pipeline.getOrDefault(TransactionContext.class, null);
        if (context == null) {
            return Transactions.NONE;
        }
        synchronized (context) {
            Deque<ReactiveTransaction> all = listIn(context);
            TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
            if (manager.isSynchronizationActive()
                    && manager.isActualTransactionActive()
                    && all.stream().allMatch(known -> known.suspended)) {
                Map<Object, Object> own = new HashMap<>(context.getResources());
                own.remove(ReactiveTransaction.class);
                all.forEach(outer -> own.entrySet().removeAll(outer.resources.entrySet()));
                ReactiveTransaction open = new ReactiveTransaction(
                        pipeline.getOrDefault(LockScope.class, null), manager.getCurrentTransactionName(), own, all);
                manager.registerSynchronization(open);
                all.push(open);
            }
            if (setAside) {
                all.forEach(ReactiveTransaction::releaseIfCommitted);
            }
            return sort(all, each -> !setAside && each.isOpen(context.getResources()));
        }
    }

    /** Notes the transaction that has just begun. */
    static Mono<Void> track() {
        return Mono.deferContextual(pipeline -> Mono.just(allOf(pipeline, false)))
                .then();
    }

    @SuppressWarnings("unchecked") // only this class has the key
    private static Deque<ReactiveTransaction> listIn(TransactionContext context) {
        return (Deque<ReactiveTransaction>)
                context.getResources().computeIfAbsent(ReactiveTransaction.class, key -> new ConcurrentLinkedDeque<>());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.fromCompletionStage(() -> {
            suspended = true;
            return releaseIfCommitted();
        });
    }

    @Override
    public Mono<Void> resume() {
        return Mono.fromRunnable(() -> suspended = false);
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(locks::beforeCommit);
    }

    @Override
    public Mono<Void> afterCommit() {
        return Mono.fromRunnable(() -> committed = true);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return Mono.fromCompletionStage(() -> {
            all.remove(this);
            return locks.ended(status == STATUS_COMMITTED);
        });
    }
}
