package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.LockBody;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spring.internal.tx.RunningBody;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/** Calls a {@code CompletionStage} method on the registry's executor once it has the lock, and holds it to the stage's end. */
final class StageCalls implements MethodInterceptor {
    private final LockedMethod method;
    private final TaskDecorator decorator;
    private final Class<?> resultType;

    /** The decorators carry the caller's context, such as its trace, to the thread that runs the method. */
    StageCalls(LockedMethod method, List<TaskDecorator> decorators) {
        this.method = method;
        this.decorator = new CompositeTaskDecorator(decorators);
        this.resultType = method.declared.returnType().getGeneric().toClass();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Request request;
        try {
            request = method.requestFor(call);
        } catch (RuntimeException badName) {
            return CompletableFuture.failedFuture(badName);
        }
        if (request == null) {
            return call.proceed();
        }
        LockBody<CompletionStage<@Nullable Object>, RuntimeException> body = bodyOf(call);
        if (!method.declared.ifAvailable()) {
            return request.callAsync(body);
        }
        CompletableFuture<Attempt<@Nullable Object>> attempt = request.callIfAvailableAsync(body);
        CompletableFuture<@Nullable Object> result =
                attempt.thenApply(outcome -> outcome.skipped() ? method.skipped(resultType, request) : outcome.value());
        var unused = result.whenComplete((value, failure) -> attempt.cancel(false));
        return result;
    }

    private LockBody<CompletionStage<@Nullable Object>, RuntimeException> bodyOf(MethodInvocation call) {
        CompletableFuture<Hold> granted = new CompletableFuture<>();
        CompletableFuture<CompletionStage<@Nullable Object>> returned = new CompletableFuture<>();
        Runnable task = decorator.decorate(() -> {
            try {
                returned.complete(start(call, granted.join()));
            } catch (Throwable failure) {
                returned.completeExceptionally(failure);
            }
        });
        return lock -> {
            granted.complete((Hold) lock);
            task.run();
            if (!returned.isDone()) {
                throw new IllegalStateException("A TaskDecorator did not run " + method.declared.owner());
            }
            return returned.thenCompose(stage -> stage);
        };
    }

    @SuppressWarnings("unchecked") // the result is only passed on
    private CompletionStage<@Nullable Object> start(MethodInvocation call, Hold hold) throws Throwable {
        return (CompletionStage<@Nullable Object>)
                Objects.requireNonNull(RunningBody.run(hold, method.transactionName, () -> method.startWork(call)));
    }
}
