package io.namedlocks.spring.internal.leaders;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockBody;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.leaders.Round;
import io.namedlocks.internal.leaders.Schedule;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.internal.advice.Proceeding;
import io.namedlocks.spring.internal.advice.Skips;
import io.namedlocks.spring.internal.tx.RunningBody;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.ClassUtils;

/**
 * Runs the calls of one method as rounds. A round has a thread for as long as its work lasts: the caller's, or where the
 * result comes later, one of the registry's executor. No name has two rounds at once, so that is one thread a name.
 */
@SuppressWarnings("NullAway") // it does not see that a body's result may be null
final class RoundCalls implements MethodInterceptor {
    final Executor executor;
    private final DeclaredRound declared;
    private final Schedule schedule;
    private final Round round;
    private final @Nullable String transactionName;
    private final List<RoundMeters> meters = new CopyOnWriteArrayList<>();

    RoundCalls(
            DeclaredRound declared,
            Schedule schedule,
            DefaultRegistry registry,
            boolean transactional,
            List<TaskDecorator> decorators) {
        TaskDecorator decorator = new CompositeTaskDecorator(decorators);
        this.executor = task -> registry.engine().execute(decorator.decorate(task));
        this.declared = declared;
        this.schedule = schedule;
        this.round = registry.rounds().define(declared.name(), schedule, declared.maxHold());
        this.transactionName =
                transactional ? ClassUtils.getQualifiedMethodName(declared.method(), declared.beanType()) : null;
    }

    void recordTo(MeterRegistry registry) {
        meters.add(new RoundMeters(registry, declared.name(), round, schedule));
        var unused = round.refresh();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        return switch (declared.returns()) {
            case VALUE -> resultOf(run(lock -> finished(proceed(lock, call::proceed))));
            case AWAITED_FUTURE ->
                CompletableFuture.completedFuture(resultOf(run(lock -> await(proceed(lock, call::proceed)))));
            case STAGE -> runLater(call);
            case MONO, FLUX -> ReactiveRounds.of(this, call, declared.returns());
        };
    }

    private CompletableFuture<@Nullable Object> runLater(MethodInvocation call) {
        CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
        executor.execute(() -> {
            try {
                result.complete(resultOf(run(lock -> await(proceed(lock, () -> Proceeding.later(call))))));
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    /** Runs the body if a round is due, and counts the outcome. */
    Attempt<@Nullable Object> run(LockBody<@Nullable Object, Throwable> body) throws Throwable {
        long start = System.nanoTime();
        AtomicBoolean began = new AtomicBoolean();
        Attempt<@Nullable Object> attempt;
        try {
            attempt = round.run(lock -> {
                began.set(true);
                return body.apply(lock);
            });
        } catch (Throwable failure) {
            meters.forEach(each -> (began.get() ? each.failure : each.error).record(since(start)));
            throw failure;
        }
        if (attempt.skipped()) {
            meters.forEach(each -> each.skipped.increment());
        } else {
            meters.forEach(each -> each.success.record(since(start)));
        }
        return attempt;
    }

    private static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private @Nullable Object proceed(HeldLock lock, RunningBody.Rest rest) throws Throwable {
        return transactionName == null ? rest.proceed() : RunningBody.run((Hold) lock, transactionName, rest);
    }

    private @Nullable Object finished(@Nullable Object result) {
        if (declared.resultType() == Object.class) {
            Proceeding.checkFinished(declared, result);
        }
        return result;
    }

    private static @Nullable Object await(@Nullable Object returned) throws Throwable {
        Future<?> future =
                returned instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : (Future<?>) returned;
        Proceeding.await(future);
        try {
            return future == null ? null : future.get();
        } catch (ExecutionException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        }
    }

    private @Nullable Object resultOf(Attempt<@Nullable Object> attempt) {
        if (!attempt.skipped()) {
            return attempt.value();
        } else if (Skips.fit(declared.resultType())) {
            return Skips.resultOf(declared.resultType());
        }
        throw new LockUnavailableException(declared.owner() + " was skipped, because round "
                + LockNames.quote(declared.name()) + " is running or has run in this period");
    }
}
