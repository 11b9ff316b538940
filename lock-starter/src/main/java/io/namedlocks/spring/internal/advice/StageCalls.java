package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.Transactions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/** Calls a {@code CompletionStage} method on the registry's executor once it has its guards, and keeps them to the stage's end. */
final class StageCalls implements MethodInterceptor {

    private final List<BoundGuard> guards;
    private final TaskDecorator decorator;

    /** The decorators carry the caller's context, such as its trace, to the thread that runs the method. */
    StageCalls(List<BoundGuard> guards, List<TaskDecorator> decorators) {
        this.guards = guards;
        this.decorator = new CompositeTaskDecorator(decorators);
    }

    @Override
    public Object invoke(MethodInvocation invocation) {
        Call call = new Call(invocation);
        call.run(0, null).whenComplete((value, failure) -> {
            if (failure == null) {
                call.result.complete(value);
            } else {
                call.result.completeExceptionally(
                        failure instanceof CompletionException && failure.getCause() != null
                                ? failure.getCause()
                                : failure);
            }
        });
        return call.result;
    }

    private final class Call {

        final CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        private final MethodInvocation invocation;
        private final Runnable decorated;
        private @Nullable CompletionStage<@Nullable Object> returned;

        Call(MethodInvocation invocation) {
            this.invocation = invocation;
            this.decorated = decorator.decorate(this::callMethod);
        }

        CompletionStage<@Nullable Object> run(int depth, @Nullable LockScope scope) {
            if (depth == guards.size()) {
                return start(scope);
            }
            BoundGuard bound = guards.get(depth);
            Guard guard;
            try {
                guard = bound.guardFor(invocation);
            } catch (RuntimeException badName) {
                return CompletableFuture.failedFuture(badName);
            }
            if (guard == null) {
                return run(depth + 1, scope);
            }
            CompletableFuture<Attempt<@Nullable Object>> attempt = guard.callAsync(
                    new Guard.Caller(scope, Transactions.NONE, scope != null),
                    lock -> run(depth + 1, LockScope.of(lock)));
            var unused = result.whenComplete((value, failure) -> attempt.cancel(false));
            return attempt.thenApply(outcome -> bound.resultOf(outcome, guard));
        }

        private CompletionStage<@Nullable Object> start(@Nullable LockScope scope) {
            decorated.run();
            if (returned == null) {
                throw new IllegalStateException(
                        "A TaskDecorator did not run " + guards.get(0).declared.owner());
            }
            CompletableFuture<@Nullable Object> work = returned.toCompletableFuture();
            if (scope != null && !work.isDone()) {
                scope.workContinues();
            }
            return work;
        }

        @SuppressWarnings("unchecked") // the result is only passed on
        private void callMethod() {
            try {
                returned = (CompletionStage<@Nullable Object>) guards.get(0).startWork(invocation);
            } catch (Throwable failure) {
                returned = CompletableFuture.failedFuture(failure);
            }
        }
    }
}
