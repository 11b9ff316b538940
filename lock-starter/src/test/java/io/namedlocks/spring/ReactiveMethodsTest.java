package io.namedlocks.spring;

import static io.namedlocks.spring.support.Apps.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@EnableResilientMethods
@Import(ReactiveMethodsTest.Jobs.class)
class ReactiveMethodsTest extends LockedApp {
    static class Jobs {
        @NamedLock("job:#{#id}")
        <T> Mono<T> mono(String id, Supplier<Mono<T>> work) {
            return work.get();
        }

        @NamedLock("job:1")
        Flux<Integer> flux(Flux<Integer> work) {
            return work;
        }

        @NamedLock(name = "job:1", interruptOnLoss = false)
        Publisher<Integer> uncut(Flux<Integer> work) {
            return work;
        }

        @NamedLock(name = "job:1", ifAvailable = true)
        Mono<String> ifAvailable() {
            return Mono.just("ran");
        }

        @NamedLock(name = "job:1", timeout = "10ms")
        Mono<String> impatient() {
            return Mono.just("ran");
        }

        @Retryable(delay = 1)
        @NamedLock("job:1")
        Mono<Long> retried(List<Long> tokens) {
            return lock().map(HeldLock::token)
                    .doOnNext(tokens::add)
                    .filter(token -> tokens.size() == 3)
                    .single();
        }
    }

    @EnableScheduling
    static class Ticker {
        static final Set<Long> TOKENS = ConcurrentHashMap.newKeySet();

        @Scheduled(fixedDelay = 1)
        @NamedLock(name = "tick", ifAvailable = true)
        Mono<Void> tick() {
            return lock().doOnNext(lock -> TOKENS.add(lock.token())).then();
        }
    }

    private static Mono<HeldLock> lock() {
        return Mono.deferContextual(context -> Mono.just(context.get(HeldLock.class)));
    }

    @Autowired
    Jobs jobs;

    private final Sinks.Many<Integer> sink = Sinks.many().unicast().onBackpressureBuffer();

    @Test
    void eachSubscriptionTakesTheLockAndCallsTheMethod() {
        List<List<String>> calls = new CopyOnWriteArrayList<>();
        Mono<Long> token = jobs.mono("1", () -> {
            calls.add(held());
            return lock().map(HeldLock::token);
        });
        assertThat(calls).isEmpty();
        assertThat(token.block(PATIENCE)).isLessThan(token.block(PATIENCE));
        assertThat(calls).containsExactly(List.of("job:1"), List.of("job:1"));
    }

    @Test
    void releasesBeforeTheSubscriberSeesAResultOrAnError() {
        assertThat(jobs.mono("1", () -> Mono.just(1)).map(value -> held()).block(PATIENCE))
                .isEmpty();
        assertThat(jobs.<List<String>>mono("1", () -> Mono.error(new IOException()))
                        .onErrorResume(IOException.class, failure -> Mono.just(held()))
                        .block(PATIENCE))
                .isEmpty();
    }

    @Test
    void aFluxHoldsUntilItCompletes() {
        StepVerifier.create(jobs.flux(sink.asFlux()))
                .then(() -> sink.tryEmitNext(1))
                .expectNext(1)
                .then(() -> assertThat(held()).containsExactly("job:1"))
                .then(sink::tryEmitComplete)
                .expectComplete()
                .verify(PATIENCE);
        assertThat(held()).isEmpty();
    }

    @Test
    void cancellingWithdrawsAWaiterAndReleasesAHolder() {
        Disposable holder = jobs.flux(Flux.never()).subscribe();
        Disposable waiter = jobs.flux(Flux.never()).subscribe();
        assertThat(locks.query().pending()).hasSize(1);
        waiter.dispose();
        assertThat(locks.query().pending()).isEmpty();
        holder.dispose();
        assertThat(held()).isEmpty();
    }

    @Test
    void cancellingDoesNotFreeTheNameUnderTheMethodsOwnCode() {
        Disposable.Swap subscription = Disposables.swap();
        CompletableFuture<List<String>> afterCancel = new CompletableFuture<>();
        try (HeldLock other = Apps.occupy(locks, "job:1")) {
            subscription.update(jobs.mono("1", () -> {
                        subscription.dispose();
                        afterCancel.complete(held());
                        return Mono.never();
                    })
                    .subscribe());
        }
        assertThat(afterCancel.join()).containsExactly("job:1");
    }

    @Test
    void aCancellationThatRacesWithTheGrantLeaksNothing() {
        for (int i = 0; i < 500; i++) {
            HeldLock other = Apps.occupy(locks, "job:1");
            Disposable waiter = jobs.flux(Flux.never()).subscribe();
            other.close();
            LockSupport.parkNanos(i % 2 * 1000L);
            waiter.dispose();
        }
        assertThat(jobs.flux(Flux.just(1)).blockLast(PATIENCE)).isEqualTo(1);
    }

    @Test
    void aLossCancelsThePipeline() {
        StepVerifier.create(jobs.flux(sink.asFlux().startWith(1)))
                .expectNext(1)
                .then(() -> Apps.eventually(() -> sink.currentSubscriberCount() == 1))
                .then(() -> Apps.steal(locks, "job:1"))
                .expectError(LockLostException.class)
                .verify(PATIENCE);
        assertThat(sink.tryEmitNext(2)).isEqualTo(Sinks.EmitResult.FAIL_CANCELLED);
    }

    @Test
    void aPipelineThatMustNotBeCutLearnsOfTheLossAtItsEnd() {
        StepVerifier.create(jobs.uncut(sink.asFlux()))
                .then(() -> Apps.eventually(() -> sink.currentSubscriberCount() == 1))
                .then(() -> Apps.steal(locks, "job:1"))
                .then(() -> sink.tryEmitNext(1))
                .expectNext(1)
                .then(sink::tryEmitComplete)
                .expectError(LockLostException.class)
                .verify(PATIENCE);
    }

    @Test
    void aSkipIsEmptyAndATimeOutOrABadNameIsAnErrorSignal() {
        try (HeldLock other = Apps.occupy(locks, "job:1")) {
            assertThat(jobs.ifAvailable().blockOptional(PATIENCE)).isEmpty();
            StepVerifier.create(jobs.impatient())
                    .expectError(LockTimeoutException.class)
                    .verify(PATIENCE);
        }
        assertThat(jobs.ifAvailable().block(PATIENCE)).isEqualTo("ran");
        StepVerifier.create(jobs.mono(null, Mono::empty))
                .expectError(IllegalArgumentException.class)
                .verify(PATIENCE);
    }

    @Test
    void aNestedRequestIsADeadlockButALaterOneOrAnotherNameIsNot() {
        Mono<Integer> inner = jobs.mono("1", () -> Mono.just(1));
        StepVerifier.create(jobs.mono("1", () -> jobs.mono("2", () -> inner)))
                .expectError(DeadlockException.class)
                .verify(PATIENCE);
        assertThat(jobs.mono("2", () -> inner.flatMap(first -> inner)).block(PATIENCE))
                .isEqualTo(1);
    }

    @Test
    void oneEventLoopServesHoldersAndWaitersAlike() {
        Scheduler loop = Schedulers.newSingle("loop");
        int[] count = {0};
        try {
            Mono<Integer> increment =
                    jobs.mono("1", () -> Mono.just(count[0]).publishOn(loop).map(before -> count[0] = before + 1));
            Flux.range(0, 200).flatMap(i -> increment.subscribeOn(loop)).blockLast(PATIENCE);
        } finally {
            loop.dispose();
        }
        assertThat(count[0]).isEqualTo(200);
    }

    @Test
    void eachRetryTakesTheLockAnew() {
        List<Long> tokens = new CopyOnWriteArrayList<>();
        jobs.retried(tokens).block(PATIENCE);
        assertThat(tokens).hasSize(3).doesNotHaveDuplicates();
    }

    @Test
    void eachScheduledTickTakesTheLockAnew() {
        Apps.runner(Ticker.class).run(context -> Apps.eventually(() -> Ticker.TOKENS.size() >= 3));
    }
}
