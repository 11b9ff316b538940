package io.namedlocks.spring.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.EnableCaching;

class RedisCacheTest {

    @EnableCaching
    static class Totals {
        @NamedLock("total")
        @CachePut(cacheNames = "totals", key = "'total'")
        public String set(String value) {
            return value;
        }

        @NamedLock("total")
        @CacheEvict(cacheNames = "totals", key = "'total'")
        public void forget() {}
    }

    @Test
    void aCachesWriteHasLandedWhenTheLockIsReleased() {
        RedisServer redis = RedisServer.shared();
        try (TcpProxy slow = TcpProxy.to(redis.port())) {
            Apps.runner(Totals.class)
                    .withConfiguration(
                            AutoConfigurations.of(DataRedisAutoConfiguration.class, CacheAutoConfiguration.class))
                    .withPropertyValues(
                            "named-locks.store=memory",
                            "spring.cache.type=redis",
                            "spring.data.redis.host=127.0.0.1",
                            "spring.data.redis.port=" + slow.port())
                    .run(context -> {
                        Totals totals = context.getBean(Totals.class);
                        totals.forget();
                        slow.latency(Duration.ofMillis(300));

                        totals.set("1");
                        assertThat(redis.cli("EXISTS", "totals::total").strip()).isEqualTo("1");
                        totals.forget();
                        assertThat(redis.cli("EXISTS", "totals::total").strip()).isEqualTo("0");
                    });
        }
    }
}
