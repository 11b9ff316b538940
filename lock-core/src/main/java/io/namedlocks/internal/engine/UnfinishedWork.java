package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Recognises a blocking body's result that stands for work which is still going on or has yet to start. */
public final class UnfinishedWork {

    /** Types whose instances, of whatever class, do their work after they are returned. Most are optional, and so known by name. */
    private static final Set<String> LAZY = Set.of(
            "java.util.concurrent.CompletionStage",
            "java.util.concurrent.Future",
            "java.util.concurrent.Flow$Publisher",
            "java.util.stream.BaseStream",
            "java.util.Iterator",
            "java.util.Spliterator",
            "org.reactivestreams.Publisher",
            "org.springframework.web.context.request.async.DeferredResult",
            "org.springframework.web.context.request.async.WebAsyncTask",
            "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter",
            "org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody",
            "io.reactivex.rxjava3.core.CompletableSource",
            "io.reactivex.rxjava3.core.MaybeSource",
            "io.reactivex.rxjava3.core.ObservableSource",
            "io.reactivex.rxjava3.core.SingleSource",
            "io.smallrye.mutiny.Uni",
            "kotlin.sequences.Sequence",
            "kotlinx.coroutines.Job",
            "kotlinx.coroutines.flow.Flow");

    private static final ClassValue<Boolean> IS_LAZY = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return LAZY.contains(type.getName())
                    || (type.getSuperclass() != null && get(type.getSuperclass()))
                    || Arrays.stream(type.getInterfaces()).anyMatch(this::get);
        }
    };

    private UnfinishedWork() {}

    public static boolean isLazy(Class<?> type) {
        return IS_LAZY.get(type);
    }

    /** The unfinished work in a result, or null. */
    static @Nullable Object in(@Nullable Object result) {
        if (result instanceof Optional<?> optional) {
            return in(optional.orElse(null));
        } else if (result instanceof Attempt<?> attempt) {
            return attempt.skipped() ? null : in(attempt.value());
        } else if (result == null || result instanceof Boolean || !isLazy(result.getClass())) {
            return null;
        }
        Object work = result instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : result;
        return work instanceof Future<?> future && future.isDone() ? null : result;
    }
}
