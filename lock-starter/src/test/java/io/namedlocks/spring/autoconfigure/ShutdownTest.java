package io.namedlocks.spring.autoconfigure;

import static io.namedlocks.spring.support.Apps.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.namedlocks.LockAbortedException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.RedisServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Shutdown among Boot's own pools and connections. */
class ShutdownTest {
    static class Service {
        @NamedLock("job")
        String run(Supplier<String> work) {
            return work.get();
        }
    }

    @EnableScheduling
    static class Scheduling {}

    private final ApplicationContextRunner app =
            Apps.runner(Service.class).withPropertyValues("named-locks.shutdown-grace=60s");
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(strings = {"applicationTaskExecutor", "taskScheduler"})
    void aPoolThatCompletesItsTasksOnShutdownCanStillLock(String pool) {
        app.withConfiguration(AutoConfigurations.of(
                        TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class))
                .withUserConfiguration(Scheduling.class)
                .withPropertyValues(
                        "spring.task.execution.mode=force",
                        "spring.task.execution.shutdown.await-termination=true",
                        "spring.task.execution.shutdown.await-termination-period=60s",
                        "spring.task.scheduling.shutdown.await-termination=true",
                        "spring.task.scheduling.shutdown.await-termination-period=60s")
                .run(context -> {
                    Service service = context.getBean(Service.class);
                    Thread closer = new Thread(context::close);
                    FutureTask<String> task = new FutureTask<>(() -> {
                        started.complete(true);
                        Apps.eventually(() -> closer.getState() == Thread.State.TIMED_WAITING);
                        return service.run(() -> "ran");
                    });
                    context.getBean(pool, Executor.class).execute(task);
                    started.join();
                    closer.start();
                    closer.join();
                    assertThat(task).succeedsWithin(PATIENCE).isEqualTo("ran");
                });
    }

    @Test
    void aRunningBodyKeepsItsLockAndTheApplicationsRedisUntilItEnds() {
        try (RedisServer server = RedisServer.started()) {
            app.withConfiguration(AutoConfigurations.of(
                            DataRedisAutoConfiguration.class, RedisLockStoreAutoConfiguration.class))
                    .withPropertyValues(
                            "named-locks.store=redis",
                            "named-locks.namespace=shop",
                            "spring.data.redis.host=" + server.host(),
                            "spring.data.redis.port=" + server.port())
                    .run(context -> {
                        NamedLockRegistry locks = context.getBean(NamedLockRegistry.class);
                        StringRedisTemplate redis = context.getBean(StringRedisTemplate.class);
                        Thread closer = new Thread(context::close);
                        context.getBean(Service.class).run(() -> {
                            closer.start();
                            Apps.eventually(() ->
                                    catchThrowable(() -> locks.request("late").run(lock -> {}))
                                            instanceof LockAbortedException);
                            redis.opsForValue().set("last", "words");
                            return "ran";
                        });
                        closer.join();
                    });
            assertThat(server.cli("GET", "last")).contains("words");
        }
    }
}
