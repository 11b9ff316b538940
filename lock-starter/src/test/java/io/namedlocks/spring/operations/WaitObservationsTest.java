package io.namedlocks.spring.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.test.simple.SimpleSpan;
import io.micrometer.tracing.test.simple.SimpleTracer;
import io.namedlocks.HeldLock;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaitObservationsTest {
    @AutoClose
    final LockCluster cluster = LockCluster.start();

    final SimpleTracer tracer = new SimpleTracer();
    final MeterRegistry meters = new SimpleMeterRegistry();
    final ObservationRegistry observations = ObservationRegistry.create();

    WaitObservationsTest() {
        observations
                .observationConfig()
                .observationHandler(new DefaultTracingObservationHandler(tracer))
                .observationHandler(new DefaultMeterObservationHandler(meters));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContendedWaitIsAChildSpanThatLastsAsLongAsTheWait(boolean behindAnotherNode) {
        withLocks(behindAnotherNode, locks -> {
            HeldLock ahead = behindAnotherNode ? cluster.holdElsewhere("order:7") : Apps.occupy(locks, "order:7");
            CompletableFuture<HeldLock> waiter = Observation.createNotStarted("request", observations)
                    .observe(() -> locks.request("order:7").acquireAsync());
            Apps.eventually(() -> meters.find("named.lock.contention.active").longTaskTimer() != null);
            Instant released = Instant.now();
            ahead.close();
            waiter.join().close();

            assertThat(tracer.getSpans()).hasSize(2);
            SimpleSpan wait = tracer.getSpans().getLast();
            assertThat(wait.getName()).isEqualTo("wait for lock order");
            assertThat(wait.getParentId())
                    .isEqualTo(tracer.getSpans().getFirst().getSpanId());
            assertThat(wait.getTags()).containsEntry("lock.name", "order:7").containsEntry("outcome", "acquired");
            assertThat(released.toEpochMilli())
                    .isBetween(
                            wait.getStartTimestamp().toEpochMilli(),
                            wait.getEndTimestamp().toEpochMilli());
            assertThat(meters.find("named.lock.wait").timers())
                    .allMatch(timer -> timer.getId().getTags().size() == 3);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFreeLockAndASkipMakeNoObservation(boolean sharedStore) {
        withLocks(sharedStore, locks -> {
            try (HeldLock free = locks.request("order:8").acquire()) {
                assertThat(locks.request(free.name()).acquireIfAvailable()).isEmpty();
            }
            assertThat(tracer.getSpans()).isEmpty();
        });
    }

    @Test
    void aTimeOutEndsItsSpanAndIsCountedOnce() {
        withLocks(false, locks -> {
            try (HeldLock ahead = Apps.occupy(locks, "order:9")) {
                assertThatThrownBy(locks.request(ahead.name()).timeout(Duration.ofMillis(20))::acquire)
                        .isInstanceOf(LockTimeoutException.class);
            }
            assertThat(tracer.onlySpan().getTags()).containsEntry("outcome", "timeout");
            assertThat(meters.get("named.lock.wait")
                            .tag("outcome", "timeout")
                            .timer()
                            .count())
                    .isOne();
        });
    }

    private void withLocks(boolean sharedStore, Consumer<NamedLockRegistry> test) {
        (sharedStore ? Watched.node(cluster) : Watched.app())
                .withBean(ObservationRegistry.class, () -> observations)
                .withBean(MeterRegistry.class, () -> meters)
                .run(app -> test.accept(app.getBean(NamedLockRegistry.class)));
    }
}
