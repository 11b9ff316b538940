package io.namedlocks.spring.internal.reactive;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockLostException;
import io.namedlocks.NamedLockException;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * One subscription to a locked {@code Mono} or {@code Flux}.
 *
 * <p>Signals come from any thread, so the hold is counted and not owned. The subscription has one pin until it ends. The
 * making of the request, the method's own code, a commit in flight and the caller's transaction have one each while they
 * last. Whoever takes out the last pin withdraws the request or releases the hold, and no pin is given after that.
 */
public final class LockedSubscription {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    final Request request;
    final DeclaredLock declared;
    final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final MethodInvocation call;
    private final @Nullable LockedSubscription outer;
    private final AtomicInteger pins = new AtomicInteger(1);
    private final AtomicInteger commits = new AtomicInteger();
    private final CompletableFuture<Void> cut = new CompletableFuture<>();
    private volatile CompletableFuture<?> granted = DONE;
    private volatile @Nullable Hold hold;
    private volatile boolean settled;
    private volatile boolean cancelled;

    private LockedSubscription(Request request, DeclaredLock declared, MethodInvocation call, ContextView context) {
        this.request = request;
        this.declared = declared;
        this.call = call;
        this.outer = context.getOrDefault(LockedSubscription.class, null);
    }

    /** The work, subscribed to once the request is granted. A skipped request gives nothing. */
    public static Flux<Object> around(
            Flux<Object> work, Request request, DeclaredLock declared, MethodInvocation call) {
        return Flux.deferContextual(context -> {
            LockedSubscription subscription = new LockedSubscription(request, declared, call, context);
            subscription.refuseIfNested();
            return Flux.usingWhen(
                            Mono.just(subscription),
                            self -> (OptionalLibraries.TRANSACTIONS
                                            ? ReactiveLockedTransaction.acquire(self)
                                            : self.acquire(request))
                                    .flatMapMany(lock -> self.run(work, lock)),
                            LockedSubscription::end)
                    .doOnCancel(() -> subscription.cancelled = true);
        });
    }

    /** The subscriptions that a pipeline runs under, innermost first. */
    static List<LockedSubscription> enclosing(ContextView context) {
        return chainFrom(context.getOrDefault(LockedSubscription.class, null));
    }

    private static List<LockedSubscription> chainFrom(@Nullable LockedSubscription innermost) {
        return Stream.iterate(innermost, Objects::nonNull, inner -> inner.outer).toList();
    }

    private void refuseIfNested() {
        for (LockedSubscription holder : chainFrom(outer)) {
            for (String name : request.names()) {
                if (!holder.ended.isDone() && Collections.binarySearch(holder.request.names(), name) >= 0) {
                    throw deadlock(
                            name,
                            "inside the pipeline of " + holder.declared.owner()
                                    + ", which holds it. A reactive hold is not re-entered: call a method without the annotation.");
                }
            }
        }
    }

    DeadlockException deadlock(String name, String rest) {
        return new DeadlockException(
                "Deadlock: " + declared.owner() + " asked for lock " + LockNames.quote(name) + " " + rest, List.of());
    }

    /** The hold, or nothing if the request is skipped. */
    Mono<Hold> acquire(Request asked) {
        return Mono.defer(() -> {
            if (!pin()) {
                return Mono.empty();
            }
            try {
                granted = declared.ifAvailable() ? asked.acquireIfAvailableAsync() : asked.acquireAsync();
                return Mono.fromFuture(granted, true)
                        .mapNotNull(LockedSubscription::holdIn)
                        .doOnNext(lock -> hold = lock);
            } finally {
                var unused = unpin();
            }
        });
    }

    /** The request's own future is kept, and not a mapped one, because only that can withdraw it. */
    private static @Nullable Hold holdIn(@Nullable Object outcome) {
        return (Hold) (outcome instanceof Optional<?> attempt ? attempt.orElse(null) : outcome);
    }

    private Flux<Object> run(Flux<Object> work, Hold lock) {
        lock.lost().thenRun(this::cutIfLost);
        Mono<Object> check = Mono.fromRunnable(this::checkNotLost);
        return check.thenMany(pinnedWhileSubscribing(work))
                .takeUntilOther(Mono.fromFuture(cut, true))
                .concatWith(check)
                .onErrorMap(failure -> !(failure instanceof LockLostException), this::lossOver)
                .contextWrite(context -> context.put(HeldLock.class, lock).put(LockedSubscription.class, this));
    }

    /** A cancellation can't stop code that is running, so it must not free the names under it. */
    private Flux<Object> pinnedWhileSubscribing(Flux<Object> work) {
        return Flux.from(subscriber -> {
            AtomicBoolean pinned = new AtomicBoolean(pin());
            Runnable letGo = () -> {
                if (pinned.getAndSet(false)) {
                    var unused = unpin();
                }
            };
            try {
                (pinned.get() ? work.doOnTerminate(letGo) : Flux.empty()).subscribe(subscriber);
            } finally {
                letGo.run();
            }
        });
    }

    void checkNotLost() {
        Hold lock = hold;
        if (lock != null && !settled) {
            lock.checkNotLost();
        }
    }

    private Throwable lossOver(Throwable failure) {
        try {
            checkNotLost();
            return failure;
        } catch (LockLostException loss) {
            loss.addSuppressed(failure);
            return loss;
        }
    }

    private void cutIfLost() {
        try {
            if (declared.interruptOnLoss() && commits.get() == 0) {
                checkNotLost();
            }
        } catch (LockLostException loss) {
            cut.complete(
                    null); // takeUntilOther would pass on an error without cancelling the work. The last check throws.
        }
    }

    /** Whether this is the subscription of that very call's method. */
    boolean isOf(MethodInvocation other) {
        return call.getThis() == other.getThis() && call.getMethod().equals(other.getMethod());
    }

    /**
     * Keeps the hold, and holds off the cut, until {@link #commitEnded}.
     *
     * @return false if the method has finished, and the transaction is work that it left running on purpose
     * @throws NamedLockException if the hold was ended under the transaction
     */
    boolean commitStarting() {
        if (!pin()) {
            checkNotLost();
            if (cancelled) {
                throw new LockAbortedException(
                        declared.owner() + " was cancelled before its commit, and has released lock "
                                + LockNames.quote(request.names()),
                        null);
            }
            return false;
        }
        commits.incrementAndGet();
        return true;
    }

    CompletableFuture<Void> commitEnded(boolean wholeBodyCommitted) {
        if (wholeBodyCommitted) {
            settled = true;
        }
        commits.decrementAndGet();
        cutIfLost();
        return unpin();
    }

    boolean pin() {
        return pins.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    /** Completes once the names are free, if this was the last pin, and else at once. */
    CompletableFuture<Void> unpin() {
        if (pins.decrementAndGet() > 0) {
            return DONE;
        }
        granted.cancel(false);
        return granted.handle((outcome, failure) -> holdIn(outcome))
                .thenCompose(lock -> lock == null ? DONE : lock.closeAsync());
    }

    private Mono<Void> end() {
        return Mono.fromFuture(() -> ended.complete(null) ? unpin() : DONE, true);
    }
}
