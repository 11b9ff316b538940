package io.namedlocks.spring.internal.advice;

import io.namedlocks.HeldLock;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spring.internal.declared.Returns;
import io.namedlocks.spring.internal.tx.ThreadTransaction;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** Waits for the guards on the calling thread, and runs the method there. */
@SuppressWarnings("NullAway") // it does not see that a body's result may be null
final class BlockingCalls implements MethodInterceptor {

    private final BoundGuard[] guards;
    private final boolean awaitsFuture;

    BlockingCalls(List<BoundGuard> guards) {
        this.guards = guards.toArray(BoundGuard[]::new);
        this.awaitsFuture = guards.get(0).declared.returns() == Returns.AWAITED_FUTURE;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Runnable resume = guards[0].suspendsCaller ? ThreadTransaction.setAside() : null;
        try {
            Object result = run(call, 0, null);
            return awaitsFuture ? CompletableFuture.completedFuture(result) : result;
        } catch (ExecutionException failure) {
            if (awaitsFuture && failure.getCause() != null) {
                return CompletableFuture.failedFuture(failure.getCause());
            }
            throw failure;
        } finally {
            if (resume != null) {
                resume.run();
            }
        }
    }

    private @Nullable Object run(MethodInvocation call, int depth, @Nullable HeldLock lock) throws Throwable {
        if (depth == guards.length) {
            Object result = call.proceed();
            return awaitsFuture && result instanceof Future<?> future ? await(future, lock) : result;
        }
        Guard guard = guards[depth].guardFor(call);
        return guard == null
                ? run(call, depth + 1, lock)
                : guards[depth].resultOf(guard.call(inner -> run(call, depth + 1, inner)), guard);
    }

    /** An interrupt does not stop the future's work, so it must not end the hold. */
    private static @Nullable Object await(Future<?> future, @Nullable HeldLock lock) throws ExecutionException {
        if (lock != null && !future.isDone()) {
            LockScope.of(lock).workContinues();
        }
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return future.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
