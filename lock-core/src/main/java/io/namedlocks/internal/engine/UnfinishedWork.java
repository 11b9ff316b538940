package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/** Recognises a blocking body's result that stands for work which is still going on or has yet to start. */
final class UnfinishedWork {

    /** Whether instances may be such work, or wrap it. Reactive Streams is known by name only. */
    private static final ClassValue<Boolean> SUSPECT = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return List.of(
                                    Optional.class,
                                    Attempt.class,
                                    CompletionStage.class,
                                    Future.class,
                                    Flow.Publisher.class,
                                    BaseStream.class,
                                    Iterator.class)
                            .contains(type)
                    || type.getName().equals("org.reactivestreams.Publisher")
                    || (type.getSuperclass() != null && get(type.getSuperclass()))
                    || Arrays.stream(type.getInterfaces()).anyMatch(this::get);
        }
    };

    private UnfinishedWork() {}

    /** The unfinished work in a result, or null. */
    static @Nullable Object in(@Nullable Object result) {
        if (result == null || result instanceof Boolean || !SUSPECT.get(result.getClass())) {
            return null;
        } else if (result instanceof Optional<?> optional) {
            return in(optional.orElse(null));
        } else if (result instanceof Attempt<?> attempt) {
            return attempt.skipped() ? null : in(attempt.value());
        }
        Object work = result instanceof CompletionStage<?> stage ? stage.toCompletableFuture() : result;
        return work instanceof Future<?> future && future.isDone() ? null : result;
    }
}
