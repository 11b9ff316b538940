package io.namedlocks.spring.internal.declared;

import io.namedlocks.Attempt;
import io.namedlocks.spi.LockScope;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;

/** When a method's work ends, going by its return type. Optional libraries' types are known by name only. */
public enum Returns {
    /** When it returns. */
    VALUE,
    /** When its {@code CompletionStage} completes. */
    STAGE,
    /** When its {@code Future} completes, for which {@code @Async} has a thread wait in any case. */
    AWAITED_FUTURE,
    /** When the subscription to its {@code Mono} ends. */
    MONO,
    /** When the subscription to its {@code Flux} or {@code Publisher} ends. */
    FLUX,
    /** When the Kotlin suspend function returns. */
    SUSPEND,
    /** When the collection of its Kotlin {@code Flow} ends. */
    FLOW;

    /** Lazy when declared as such. An ordinary class may well implement one. */
    private static final Set<Class<?>> TASKS = Set.of(Callable.class, Runnable.class, Supplier.class);

    private static final Set<String> WRAPPERS = Set.of(
            Optional.class.getName(),
            Attempt.class.getName(),
            "org.springframework.http.HttpEntity",
            "org.springframework.http.ResponseEntity");

    /** The results that say that a call was skipped, by their types. */
    public static final Map<Class<?>, Object> SKIPS = Map.of(
            Optional.class,
            Optional.empty(),
            OptionalInt.class,
            OptionalInt.empty(),
            OptionalLong.class,
            OptionalLong.empty(),
            OptionalDouble.class,
            OptionalDouble.empty(),
            Attempt.class,
            Attempt.skip());

    public static Returns of(Method method, ResolvableType type, boolean async) {
        Class<?> raw = type.toClass();
        Returns returns = KotlinDetector.isSuspendingFunction(method)
                ? SUSPEND
                : switch (raw.getName()) {
                    case "java.util.concurrent.CompletableFuture" -> async ? AWAITED_FUTURE : STAGE;
                    case "java.util.concurrent.CompletionStage" -> STAGE;
                    case "java.util.concurrent.Future" -> async ? AWAITED_FUTURE : VALUE;
                    case "reactor.core.publisher.Mono" -> MONO;
                    case "reactor.core.publisher.Flux" -> FLUX;
                    case "org.reactivestreams.Publisher" -> OptionalLibraries.REACTOR ? FLUX : VALUE;
                    case "kotlinx.coroutines.flow.Flow" -> FLOW;
                    default -> VALUE;
                };
        if ((returns == SUSPEND || returns == FLOW) && !OptionalLibraries.COROUTINES) {
            throw new StoreSetupException(
                    "it is a coroutine, which Spring can't intercept without two of Kotlin's libraries.",
                    "Add org.jetbrains.kotlinx:kotlinx-coroutines-reactor and org.jetbrains.kotlin:kotlin-reflect.");
        }
        ResolvableType result = returns.isDirect() ? type : type.getGeneric();
        while (WRAPPERS.contains(result.toClass().getName())) {
            result = result.getGeneric();
        }
        if (LockScope.isLazy(result.toClass()) || TASKS.contains(result.toClass())) {
            throw new StoreSetupException(
                    "it returns " + type + ", whose work would go on after the lock is released.",
                    returns == SUSPEND
                            ? "Return a finished result such as a List, or else a Flow from a function that does not suspend."
                            : "Return a finished result such as a List, or else a CompletionStage, Mono or Flux of one.");
        }
        return returns;
    }

    /** Whether the caller gets the result itself, once the work has ended. */
    public boolean isDirect() {
        return this == VALUE || this == SUSPEND;
    }

    public boolean isReactive() {
        return this == MONO || this == FLUX || this == FLOW;
    }
}
