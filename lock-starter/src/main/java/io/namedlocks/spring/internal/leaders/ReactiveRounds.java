package io.namedlocks.spring.internal.leaders;

import io.namedlocks.spring.internal.advice.Proceeding;
import io.namedlocks.spring.internal.declared.Returns;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.aopalliance.intercept.MethodInvocation;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Sinks;

/** Makes each subscription a call, because {@code @Scheduled} calls a reactive method once and subscribes at each tick. */
final class ReactiveRounds {
    private ReactiveRounds() {}

    static Object of(RoundCalls calls, MethodInvocation call, Returns returns) {
        Flux<Object> rounds = Flux.create(sink -> calls.executor.execute(() -> run(calls, call, sink)));
        return returns == Returns.MONO ? rounds.singleOrEmpty() : rounds;
    }

    private static void run(RoundCalls calls, MethodInvocation call, FluxSink<Object> sink) {
        try {
            if (!sink.isCancelled()) {
                calls.run(lock -> {
                    forward(
                            (Publisher<?>) Objects.requireNonNull(Proceeding.later(call), "The round returned null"),
                            sink);
                    return true;
                });
            }
            sink.complete();
        } catch (Throwable failure) {
            if (!sink.isCancelled()) {
                sink.error(failure);
            }
        }
    }

    /** Returns when the work has ended. A loss interrupts the wait, which cancels the work. */
    private static void forward(Publisher<?> work, FluxSink<Object> sink) throws Throwable {
        Sinks.Empty<Void> cancelled = Sinks.empty();
        sink.onCancel(cancelled::tryEmitEmpty);
        try {
            Flux.from(work)
                    .takeUntilOther(cancelled.asMono())
                    .doOnNext(sink::next)
                    .contextWrite(sink.contextView())
                    .blockLast();
        } catch (RuntimeException failure) {
            throw Exceptions.unwrap(failure);
        }
        if (sink.isCancelled()) {
            throw new CancellationException("The round's subscriber cancelled it");
        }
    }
}
