package io.namedlocks.spring.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.StoreStatus;
import io.namedlocks.spring.autoconfigure.NamedLocksAutoConfiguration;
import io.namedlocks.spring.autoconfigure.RedisLockStoreAutoConfiguration;
import io.namedlocks.testservers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.container.ContainerImageMetadata;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Whole applications on a Redis that has never had their namespace. */
class FirstStartTest {
    @AutoClose
    private final RedisServer redis = RedisServer.started();

    private SpringApplicationBuilder application(String lease) {
        return new SpringApplicationBuilder(
                        NamedLocksAutoConfiguration.class,
                        RedisLockStoreAutoConfiguration.class,
                        DataRedisAutoConfiguration.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "named-locks.store=redis",
                        "named-locks.namespace=shop",
                        "named-locks.lease=" + lease,
                        "spring.data.redis.host=" + redis.host(),
                        "spring.data.redis.port=" + redis.port());
    }

    private static StoreStatus status(ApplicationContext context) {
        return context.getBean(NamedLockRegistry.class)
                .spi()
                .admin()
                .storeStatus()
                .orElseThrow();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void onAUsedRedisItSaysThatItIsAFirstStartAndIsReadyOnlyOnceItGrants(CapturedOutput output) {
        redis.cli("DEL", "something");
        List<Duration> pausesWhenReady = new CopyOnWriteArrayList<>();
        ApplicationContextInitializer<ConfigurableApplicationContext> probe =
                context -> context.addApplicationListener(event -> {
                    if (event instanceof AvailabilityChangeEvent<?> change
                            && change.getState() == ReadinessState.ACCEPTING_TRAFFIC) {
                        pausesWhenReady.add(status(context).pause());
                    }
                });

        application("3s").initializers(probe).run().close();

        assertThat(pausesWhenReady).containsExactly(Duration.ZERO);
        assertThat(output).contains("first start").doesNotContain("may have lost");
    }

    @Test
    void aRedisThatSpringBootHasStartedNeedsNoPause() {
        DataRedisConnectionDetails container = new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return Standalone.of(redis.host(), redis.port());
            }
        };
        ApplicationContextInitializer<GenericApplicationContext> serviceConnection = context -> context.registerBean(
                DataRedisConnectionDetails.class, () -> container, new ContainerImageMetadata("redis:7")::addTo);

        try (var context = application("20s").initializers(serviceConnection).run()) {
            assertThat(redis.cli("HGET", "named-locks:{shop}:state", "pause")).isEqualTo("0");
            assertThat(context.getBean(NamedLockRegistry.class).request("k").runIfAvailable(lock -> {}))
                    .isTrue();
        }
    }

    @Test
    void oneSettingVouchesForAServerThatDoesNotSayWhoItIs() {
        redis.cli("ACL", "SETUSER", "default", "-info");
        assertThatThrownBy(application("1s")::run).hasStackTraceContaining("named-locks.redis.trust-failover");

        try (var context = application("1s")
                .properties("named-locks.redis.trust-failover=true")
                .run()) {
            assertThat(context.getBean(NamedLockRegistry.class).request("k").call(HeldLock::isHeld))
                    .isTrue();
        }
    }
}
