package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;

/**
 * Provides the store for {@code named-locks.store=redis}. It has no condition on classes: a missing client must stop the
 * start-up. The beans are lazy, so that an application with a registry of its own needs none of this.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "named-locks.store", havingValue = "redis")
@ConditionalOnMissingBean(LockStore.class)
public final class RedisLockStoreAutoConfiguration {
    private static final List<String> NEEDED =
            List.of("org.springframework.data.redis.connection.RedisConnectionFactory", "io.lettuce.core.RedisClient");

    RedisLockStoreAutoConfiguration() {}

    @Bean
    @Lazy
    StoreWithClient namedLocksRedisClient(ApplicationContext context) {
        for (String className : NEEDED) {
            if (!ClassUtils.isPresent(className, context.getClassLoader())) {
                throw new StoreSetupException(
                        "named-locks.store is redis, but " + className + " is not on the class path.",
                        "Add spring-boot-starter-data-redis with its default client, Lettuce. Jedis is not supported.",
                        null);
            }
        }
        return LettuceSettings.of(context).createStore();
    }

    @Bean
    @Lazy
    LockStore namedLocksRedisStore(StoreWithClient client) {
        return client.store();
    }
}
