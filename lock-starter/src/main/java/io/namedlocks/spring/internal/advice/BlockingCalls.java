package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.Returns;
import io.namedlocks.spring.internal.tx.RunningBody;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Waits for the lock on the calling thread, and runs the method there. */
final class BlockingCalls implements MethodInterceptor {
    private final LockedMethod method;
    private final boolean ifAvailable;
    private final boolean awaitsFuture;
    private final Class<?> resultType;

    BlockingCalls(LockedMethod method) {
        DeclaredLock declared = method.declared;
        this.method = method;
        this.ifAvailable = declared.ifAvailable();
        this.awaitsFuture = declared.returns() == Returns.AWAITED_FUTURE;
        this.resultType = (awaitsFuture ? declared.returnType().getGeneric() : declared.returnType()).toClass();
    }

    @Override
    @SuppressWarnings("NullAway") // it does not see that a body's result may be null
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Request request = method.requestFor(call);
        if (request == null) {
            return call.proceed();
        } else if (!ifAvailable) {
            return request.call(lock -> run(call, lock));
        }
        Attempt<@Nullable Object> attempt = request.callIfAvailable(lock -> run(call, lock));
        if (!attempt.skipped()) {
            return attempt.value();
        }
        Object skipped = method.skipped(resultType, request);
        return awaitsFuture ? CompletableFuture.completedFuture(skipped) : skipped;
    }

    private @Nullable Object run(MethodInvocation call, HeldLock lock) throws Throwable {
        Object result = method.transactionName == null
                ? call.proceed()
                : RunningBody.run((Hold) lock, method.transactionName, call::proceed);
        if (awaitsFuture) {
            Proceeding.await((Future<?>) result);
        } else if (resultType == Object.class) {
            Proceeding.checkFinished(method.declared, result);
        }
        return result;
    }
}
