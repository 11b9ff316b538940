package io.namedlocks.spring.internal.reactive;

import io.namedlocks.LockMode;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spi.LockNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * One reactive transaction, with the holds that are kept for it and those that it runs under.
 *
 * <p>Its requests join the holds that it keeps. Branches of one transaction can run side by side, as in a
 * {@code flatMap}, so they take turns by name. All the transactions of a context, the open one and the suspended ones,
 * are in one list among its resources. The context's monitor guards that list and their state.
 */
final class ReactiveLockedTransaction implements TransactionSynchronization, Ordered {
    private final TransactionContext context;
    private final Map<String, Hold> takers = new HashMap<>();
    private final Map<String, CompletableFuture<Void>> turns = new HashMap<>();
    private final List<LockedSubscription> kept = new ArrayList<>();
    private final Set<LockedSubscription> enclosing = new HashSet<>();
    private final List<LockedSubscription> committing = new ArrayList<>();
    private @Nullable LockedSubscription wholeBody;
    private boolean suspended;
    private boolean committed;

    private ReactiveLockedTransaction(TransactionContext context) {
        this.context = context;
    }

    /** Takes the subscription's lock and, if its subscriber has a transaction open, keeps it for that. */
    static Mono<Hold> acquire(LockedSubscription subscription) {
        return currentContext()
                .map(context -> acquire(subscription, context))
                .defaultIfEmpty(subscription.acquire(subscription.request))
                .flatMap(hold -> hold);
    }

    private static Mono<Hold> acquire(LockedSubscription subscription, TransactionContext context) {
        synchronized (context) {
            boolean apart = subscription.request.isOutsideTransaction();
            for (String name : subscription.request.names()) {
                if (allOf(context).stream()
                        .anyMatch(other -> (apart || other.suspended) && other.takers.containsKey(name))) {
                    throw subscription.deadlock(
                            name,
                            "while it is kept for a suspended transaction, as under"
                                    + " REQUIRES_NEW. Take the lock around both transactions, or do the work in one.");
                }
            }
            ReactiveLockedTransaction open = apart ? null : openIn(context);
            if (open == null) {
                return subscription.acquire(subscription.request);
            }
            return open.turnOf(subscription)
                    .then(Mono.defer(() -> subscription.acquire(open.joining(subscription))))
                    .doOnNext(hold -> open.keep(subscription, hold));
        }
    }

    /** Makes the open transaction, if there is one, commit only under the locks that this pipeline runs under. */
    static Mono<Void> guard(List<LockedSubscription> subscriptions, @Nullable LockedSubscription wholeBody) {
        return currentContext()
                .doOnNext(context -> {
                    synchronized (context) {
                        ReactiveLockedTransaction open = openIn(context);
                        if (open != null && open.enclosing.isEmpty()) {
                            subscriptions.stream()
                                    .filter(outer -> !outer.ended.isDone() && !open.kept.contains(outer))
                                    .forEach(open.enclosing::add);
                            open.wholeBody = open.enclosing.contains(wholeBody) ? wholeBody : null;
                        }
                    }
                })
                .then();
    }

    private static Mono<TransactionContext> currentContext() {
        return TransactionContextManager.currentContext().onErrorComplete(NoTransactionException.class);
    }

    private static @Nullable ReactiveLockedTransaction openIn(TransactionContext context) {
        TransactionSynchronizationManager manager = new TransactionSynchronizationManager(context);
        if (!manager.isSynchronizationActive() || !manager.isActualTransactionActive()) {
            return null;
        }
        return allOf(context).stream()
                .filter(known -> !known.suspended)
                .findFirst()
                .orElseGet(() -> {
                    ReactiveLockedTransaction open = new ReactiveLockedTransaction(context);
                    manager.registerSynchronization(open);
                    allOf(context).add(open);
                    return open;
                });
    }

    @SuppressWarnings("unchecked") // only this class has the key
    private static List<ReactiveLockedTransaction> allOf(TransactionContext context) {
        return (List<ReactiveLockedTransaction>)
                context.getResources().computeIfAbsent(ReactiveLockedTransaction.class, key -> new ArrayList<>());
    }

    private Mono<Void> turnOf(LockedSubscription subscription) {
        List<String> names = subscription.request.names();
        CompletableFuture<Void> turn = CompletableFuture.allOf(
                names.stream().map(turns::get).filter(Objects::nonNull).toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Void> next = CompletableFuture.allOf(turn, subscription.ended);
        names.forEach(name -> turns.put(name, next));
        return turn.isDone()
                ? Mono.empty()
                : Mono.fromFuture(turn, true)
                        .publishOn(Schedulers.parallel())
                        .timeout(
                                subscription.request.timeout(),
                                Mono.error(() ->
                                        new LockTimeoutException("Timed out waiting for lock " + LockNames.quote(names)
                                                + ", held by another branch of the same transaction")));
    }

    private Request joining(LockedSubscription subscription) {
        Map<String, Hold> joined = new HashMap<>();
        synchronized (context) {
            subscription.request.names().stream()
                    .filter(takers::containsKey)
                    .forEach(name -> joined.put(name, takers.get(name)));
        }
        joined.forEach((name, taker) -> {
            taker.checkNotLost();
            if (taker.modeOf(name) == LockMode.SHARED && subscription.request.modeOf(name) == LockMode.EXCLUSIVE) {
                throw subscription.deadlock(
                        name,
                        "in exclusive mode while its transaction holds it in shared mode."
                                + " Take it exclusively from the start.");
            }
        });
        return subscription.request.joining(joined);
    }

    private void keep(LockedSubscription subscription, Hold hold) {
        synchronized (context) {
            if (allOf(context).contains(this) && subscription.pin()) {
                kept.add(subscription);
                hold.names().forEach(name -> takers.putIfAbsent(name, hold));
            }
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Mono<Void> suspend() {
        return Mono.defer(() -> {
            synchronized (context) {
                suspended = true;
                if (!committed) {
                    return Mono.empty();
                }
            }
            return release(); // An afterCommit callback starts a transaction of its own, which may need the same lock.
        });
    }

    @Override
    public Mono<Void> resume() {
        return guarded(() -> suspended = false);
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(() -> {
            List<LockedSubscription> outer;
            List<Hold> own;
            synchronized (context) {
                outer = List.copyOf(enclosing);
                own = List.copyOf(takers.values());
            }
            outer.stream().filter(LockedSubscription::commitStarting).forEach(committing::add);
            committing.forEach(LockedSubscription::checkNotLost);
            own.forEach(Hold::checkNotLost);
        });
    }

    @Override
    public Mono<Void> afterCommit() {
        return guarded(() -> committed = true);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return guarded(() -> allOf(context).remove(this))
                .then(Mono.defer(() -> allDone(
                        committing,
                        inside -> inside.commitEnded(status == STATUS_COMMITTED && inside.equals(wholeBody)))))
                .then(Mono.defer(this::release));
    }

    private Mono<Void> release() {
        List<LockedSubscription> released;
        synchronized (context) {
            released = List.copyOf(kept);
            kept.clear();
            takers.clear();
        }
        return allDone(released, LockedSubscription::unpin);
    }

    private static Mono<Void> allDone(
            List<LockedSubscription> all, Function<LockedSubscription, CompletableFuture<Void>> step) {
        return Mono.fromFuture(
                CompletableFuture.allOf(all.stream().map(step).toArray(CompletableFuture<?>[]::new)), true);
    }

    private Mono<Void> guarded(Runnable change) {
        return Mono.fromRunnable(() -> {
            synchronized (context) {
                change.run();
            }
        });
    }
}
