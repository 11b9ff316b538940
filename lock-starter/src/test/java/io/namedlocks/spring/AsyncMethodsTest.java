package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.spring.support.LockedApp;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Import({AsyncMethodsTest.Config.class, AsyncMethodsTest.Jobs.class})
class AsyncMethodsTest extends LockedApp {
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @EnableAsync
    static class Config {
        @Bean
        Executor taskExecutor() {
            return new SimpleAsyncTaskExecutor("app-");
        }

        @Bean
        TaskDecorator tenantCarrier() {
            return task -> {
                String tenant = TENANT.get();
                return () -> {
                    TENANT.set(tenant);
                    try {
                        task.run();
                    } finally {
                        TENANT.remove();
                    }
                };
            };
        }
    }

    static class Jobs {
        @NamedLock("job:#{#id}")
        CompletionStage<String> stage(String id, Callable<CompletionStage<String>> work) throws Exception {
            return work.call();
        }

        @NamedLock("job:#{#id.get()}")
        CompletableFuture<String> named(Supplier<String> id) {
            return CompletableFuture.completedFuture("ran");
        }

        @NamedLock(name = "job:1", ifAvailable = true)
        CompletableFuture<String> text() {
            return CompletableFuture.completedFuture("ran");
        }

        @NamedLock(name = "job:1", ifAvailable = true)
        CompletableFuture<Optional<String>> optional() {
            return CompletableFuture.completedFuture(Optional.of("ran"));
        }

        @Async
        @NamedLock("job:1")
        void fireAndForget(Runnable work) {
            work.run();
        }

        @Async
        @NamedLock("job:1")
        CompletableFuture<String> onExecutor(Supplier<CompletableFuture<String>> work) {
            return work.get();
        }
    }

    @Autowired
    Jobs jobs;

    private final CompletableFuture<String> work = new CompletableFuture<>();
    private final CompletableFuture<String> started = new CompletableFuture<>();

    private CompletableFuture<String> startWork() {
        started.complete(Thread.currentThread().getName());
        return work;
    }

    private CompletableFuture<String> call(Callable<CompletionStage<String>> body) throws Exception {
        return jobs.stage("1", body).toCompletableFuture();
    }

    @Test
    void waitsWithoutAThreadAndHoldsUntilTheStageEnds() throws Exception {
        CompletableFuture<String> result;
        try (HeldLock other = Apps.occupy(locks, "job:1")) {
            result = call(this::startWork);
            assertThat(locks.query().pending()).hasSize(1);
            assertThat(started).isNotDone();
        }
        started.join();
        assertThat(held()).containsExactly("job:1");
        work.complete("done");
        assertThat(result.join()).isEqualTo("done");
        assertThat(held()).isEmpty();
    }

    @Test
    void everyFailureComesThroughTheFuture() throws Exception {
        IOException failure = new IOException();
        assertThatThrownBy(call(() -> CompletableFuture.failedFuture(failure))::join)
                .cause()
                .isSameAs(failure);
        assertThatThrownBy(call(() -> {
                    throw failure;
                })::join)
                .cause()
                .isSameAs(failure);
        assertThatThrownBy(call(() -> null)::join).hasMessageContaining("returned null");
        assertThatThrownBy(jobs.stage(null, this::startWork).toCompletableFuture()::join)
                .hasCauseInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aFailureOfCodeThatTheNameCallsComesThroughTheFuture() {
        IllegalStateException failure = new IllegalStateException("no tenant");
        CompletableFuture<String> result = jobs.named(() -> {
            throw failure;
        });
        assertThatThrownBy(result::join).hasRootCause(failure);
    }

    @Test
    void cancellingWithdrawsAWaiterButLeavesRunningWorkLocked() throws Exception {
        CompletableFuture<String> running = call(this::startWork);
        started.join();
        call(this::startWork).cancel(true);
        running.cancel(true);
        assertThat(locks.query().pending()).isEmpty();
        assertThat(held()).containsExactly("job:1");
        work.complete("done");
    }

    @Test
    void aLossFailsTheFuture() throws Exception {
        CompletableFuture<String> result = call(this::startWork);
        started.join();
        Apps.steal(locks, "job:1");
        work.complete("done");
        assertThatThrownBy(result::join).hasCauseInstanceOf(LockLostException.class);
    }

    @Test
    void aSkipGoesByTheFuturesResultType() {
        try (HeldLock other = Apps.occupy(locks, "job:1")) {
            assertThatThrownBy(jobs.text()::join).hasCauseInstanceOf(LockUnavailableException.class);
            assertThat(jobs.optional().join()).isEmpty();
        }
        assertThat(jobs.text().join()).isEqualTo("ran");
    }

    @Test
    void taskDecoratorsCarryTheCallersContext() throws Exception {
        TENANT.set("acme");
        try {
            assertThat(call(() -> CompletableFuture.completedFuture(TENANT.get()))
                            .join())
                    .isEqualTo("acme");
        } finally {
            TENANT.remove();
        }
    }

    @Test
    void asyncTakesTheLockOnItsOwnThread() {
        CompletableFuture<Boolean> locked = new CompletableFuture<>();
        try (HeldLock other = Apps.occupy(locks, "job:1")) {
            jobs.fireAndForget(() -> locked.complete(HeldLock.current().isPresent()));
            Apps.awaitWaiters(locks, 1);
        }
        assertThat(locked.join()).isTrue();
    }

    @Test
    void anAsyncFutureStaysOnTheApplicationsExecutorAndHoldsUntilItCompletes() {
        CompletableFuture<String> result = jobs.onExecutor(this::startWork);
        assertThat(started.join()).startsWith("app-");
        Apps.eventually(() -> work.getNumberOfDependents() > 0);
        assertThat(held()).containsExactly("job:1");
        work.complete("done");
        assertThat(result.join()).isEqualTo("done");
    }
}
