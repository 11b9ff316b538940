package io.namedlocks.spring.operations;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.test.LockCluster;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;

class HealthTest {
    @Test
    void theMemoryStoreIsUpUntilTheRegistryCloses() {
        Watched.app().run(app -> {
            HealthIndicator indicator = app.getBean(HealthIndicator.class);
            assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
            assertThat(indicator.health().getDetails()).containsEntry("store", "memory");
            app.getBean(NamedLockRegistry.class).close();
            assertThat(indicator.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
        });
    }

    @Test
    void anOutageIsDownAndRecoveryIsUp() {
        try (LockCluster cluster = LockCluster.start()) {
            Watched.node(cluster).run(app -> {
                HealthIndicator indicator = app.getBean(HealthIndicator.class);
                assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);
                assertThat((Long) indicator.health().getDetails().get("leaseLeftMillis"))
                        .isPositive();

                cluster.storeDown();
                cluster.advance(Duration.ofSeconds(16));
                assertThat(indicator.health().getStatus()).isEqualTo(Status.DOWN);
                assertThat(indicator.health().getDetails())
                        .containsEntry("leaseLeftMillis", 0L)
                        .containsKey("error");

                cluster.storeUp();
                Apps.eventually(() -> indicator.health().getStatus().equals(Status.UP));
            });
        }
    }

    @Test
    void theIndicatorCanBeTurnedOff() {
        Watched.app()
                .withPropertyValues("management.health.named-locks.enabled=false")
                .run(app -> assertThat(app).doesNotHaveBean(HealthIndicator.class));
    }

    @Test
    void withoutActuatorOnlyTheChecksRemain() {
        Watched.app()
                .withClassLoader(
                        new FilteredClassLoader("org.springframework.boot.actuate", "org.springframework.boot.health"))
                .run(app -> assertThat(app)
                        .hasSingleBean(PreLaunchChecks.class)
                        .doesNotHaveBean("namedLocksEndpoint")
                        .doesNotHaveBean("namedLocksHealthIndicator"));
    }
}
