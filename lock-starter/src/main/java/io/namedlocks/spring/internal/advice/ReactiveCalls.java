package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.Transactions;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import io.namedlocks.spring.internal.declared.Returns;
import io.namedlocks.spring.internal.tx.ReactiveTransaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.ContextView;

/**
 * Takes the guards for each subscription, and only then calls the method, so that all of its code runs under them.
 * {@code @Scheduled} and {@code @Retryable} call such a method once, and subscribe again for each tick or attempt.
 */
final class ReactiveCalls implements MethodInterceptor {

    private final List<BoundGuard> guards;

    private ReactiveCalls(List<BoundGuard> guards) {
        this.guards = guards;
    }

    /** Has the interface as its type, so that verifying the caller does not load this class. */
    static MethodInterceptor of(List<BoundGuard> guards) {
        return new ReactiveCalls(guards);
    }

    @Override
    public Object invoke(MethodInvocation call) {
        Flux<Object> guarded = run(call, 0);
        return guards.get(0).declared.returns() == Returns.MONO ? guarded.singleOrEmpty() : guarded;
    }

    private Flux<Object> run(MethodInvocation call, int depth) {
        if (depth == guards.size()) {
            return Flux.defer(() -> start(call));
        }
        BoundGuard bound = guards.get(depth);
        Flux<Object> work = run(call, depth + 1);
        return Flux.deferContextual(context -> {
            Guard guard = bound.guardFor(call);
            if (guard == null) {
                return work;
            }
            return around(work, guard, callerOf(context, bound.suspendsCaller), bound);
        });
    }

    /** What a pipeline or a coroutine is part of. {@code suspends} is whether its open transaction is about to be set aside. */
    static Guard.Caller callerOf(ContextView context, boolean suspends) {
        Transactions transactions =
                OptionalLibraries.TRANSACTIONS ? ReactiveTransaction.allOf(context, suspends) : Transactions.NONE;
        return new Guard.Caller(context.getOrDefault(LockScope.class, null), transactions, true);
    }

    private Publisher<Object> start(MethodInvocation call) {
        try {
            return Flux.<Object>from((Publisher<?>) guards.get(0).startWork(call));
        } catch (Throwable failure) {
            return Flux.error(failure);
        }
    }

    /** Makes one subscription an async body. The subscriber hears of its end from the guard, after the release. */
    private static Flux<Object> around(Flux<Object> work, Guard guard, Guard.Caller caller, BoundGuard bound) {
        boolean skipFails = bound.failsWhenSkipped();
        CompletableFuture<Boolean> workEnded = new CompletableFuture<>();
        CompletableFuture<@Nullable Throwable> callFailure = new CompletableFuture<>();
        Mono<LockScope> granted = Mono.create(sink -> {
            CompletableFuture<Attempt<Boolean>> call = guard.callAsync(caller, lock -> {
                sink.success(LockScope.of(lock));
                return workEnded;
            });
            var unusedWithdrawal = workEnded.exceptionally(failure -> workEnded.isCancelled() && call.cancel(false));
            var unusedEnd = call.whenComplete((attempt, failure) -> {
                callFailure.complete(
                        failure == null && attempt.skipped() && skipFails ? bound.skipped(guard) : failure);
                sink.success();
            });
        });
        return granted.flatMapMany(scope -> {
                    Sinks.Empty<Void> lost = Sinks.empty();
                    scope.onInterrupt(lost::tryEmitEmpty);
                    return ReactiveSteps.within(scope, work)
                            .takeUntilOther(lost.asMono())
                            .doOnError(workEnded::completeExceptionally)
                            .onErrorComplete()
                            .doOnComplete(() -> workEnded.complete(true))
                            .contextWrite(context -> bound.declared instanceof DeclaredLock
                                    ? context.put(HeldLock.class, scope)
                                    : context);
                })
                .concatWith(Mono.fromFuture(callFailure, true).flatMap(Mono::error))
                .doFinally(signal -> workEnded.cancel(false));
    }
}
