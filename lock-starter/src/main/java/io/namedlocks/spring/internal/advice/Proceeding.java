package io.namedlocks.spring.internal.advice;

import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.Returns;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/** Going on with an intercepted call, and seeing its work to the end. */
public final class Proceeding {
    private Proceeding() {}

    /** Goes on with a call later, on any thread and any number of times. Inner aspects find it as the current one. */
    public static @Nullable Object later(MethodInvocation call) throws Throwable {
        return ExposeInvocationInterceptor.INSTANCE.invoke(((ProxyMethodInvocation) call).invocableClone());
    }

    /** Refuses the result of a method that is declared to return {@code Object}, if its work is still to come. */
    public static void checkFinished(GuardedMethod declared, @Nullable Object result) {
        if (result != null && isUnfinished(result)) {
            throw new IllegalStateException(
                    declared.owner() + " returned a " + result.getClass().getName()
                            + ", whose work would go on without the lock. Declare the return type as CompletionStage, Mono or"
                            + " Flux, or return a finished result.");
        }
    }

    private static boolean isUnfinished(Object result) {
        return Returns.isLazy(result.getClass()) && !(result instanceof Future<?> future && future.isDone());
    }

    /** An interrupt does not stop the future's work, so it must not end the hold. */
    public static void await(@Nullable Future<?> future) {
        boolean interrupted = false;
        while (future != null && !future.isDone()) {
            try {
                future.get();
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | CancellationException theCallerSeesIt) {
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
