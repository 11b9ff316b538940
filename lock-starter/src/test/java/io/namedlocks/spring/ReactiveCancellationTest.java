package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** A cancellation can't stop blocking code, so the name must stay held until that stops. */
@Import(ReactiveCancellationTest.Service.class)
class ReactiveCancellationTest extends LockedApp {

    static class Service {
        @NamedLock("job")
        Flux<Object> locked(Publisher<?> work) {
            return Flux.from(work);
        }
    }

    @Autowired
    Service service;

    private final CompletableFuture<Object> started = new CompletableFuture<>();
    private final CompletableFuture<Object> mayStop = new CompletableFuture<>();

    static Stream<Named<Function<Supplier<Object>, Publisher<?>>>> pipelines() {
        Scheduler elastic = Schedulers.boundedElastic();
        return Stream.of(
                Named.of("a callable", step -> Mono.fromSupplier(step).subscribeOn(elastic)),
                Named.of(
                        "a chain",
                        step -> Mono.just(1).map(one -> step.get()).hide().subscribeOn(elastic)),
                Named.of("publishOn", step -> Flux.just(1, 2).publishOn(elastic).map(one -> step.get())),
                Named.of(
                        "after a delay",
                        step -> Mono.delay(Duration.ofMillis(1)).map(tick -> step.get())),
                Named.of(
                        "after a foreign thread",
                        step -> Mono.fromFuture(() -> CompletableFuture.supplyAsync(
                                        () -> 1, CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS)))
                                .flatMap(one -> Mono.fromSupplier(step).subscribeOn(elastic))),
                Named.of(
                        "a later request",
                        step -> Flux.range(0, 5)
                                .map(index -> index < 2 ? index : step.get())
                                .hide()
                                .subscribeOn(elastic)));
    }

    /** Deaf to interrupts, as a JDBC call is. */
    private Object block() {
        started.complete(true);
        return mayStop.join();
    }

    @ParameterizedTest
    @MethodSource("pipelines")
    void theNameIsHeldUntilTheBlockingStepEnds(Function<Supplier<Object>, Publisher<?>> pipeline) {
        Disposable call = service.locked(pipeline.apply(this::block))
                .concatMap(value -> Mono.delay(Duration.ofMillis(1)), 0)
                .subscribe();
        started.join();
        try {
            call.dispose();
            assertThat(held()).containsExactly("job");
        } finally {
            mayStop.complete(true);
        }
    }

    @Test
    void workThatTheMethodLeavesRunningOnPurposeDoesNotHoldItUp() {
        try {
            service.locked(Mono.fromRunnable(() -> {
                        Mono.fromSupplier(this::block)
                                .subscribeOn(Schedulers.boundedElastic())
                                .subscribe();
                        started.join();
                    }))
                    .blockLast(Apps.PATIENCE);
            assertThat(held()).isEmpty();
        } finally {
            mayStop.complete(true);
        }
    }
}
