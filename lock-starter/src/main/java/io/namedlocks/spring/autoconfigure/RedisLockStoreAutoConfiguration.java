package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.container.ContainerImageMetadata;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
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
@EnableConfigurationProperties(RedisLockProperties.class)
public final class RedisLockStoreAutoConfiguration {
    private static final List<String> NEEDED =
            List.of("org.springframework.data.redis.connection.RedisConnectionFactory", "io.lettuce.core.RedisClient");

    private static final String CONNECTION_DETAILS =
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";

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
    LockStore namedLocksRedisStore(
            StoreWithClient client, RedisLockProperties properties, ConfigurableListableBeanFactory beans) {
        if (properties.trustFailover()) {
            client.store().trustFailover();
        }
        if (isInAContainerOfThisRun(beans)) {
            client.store().justStarted();
        }
        return client.store();
    }

    /** Spring Boot marks the connection details that it takes from Testcontainers or Docker Compose. */
    private static boolean isInAContainerOfThisRun(ConfigurableListableBeanFactory beans) {
        return ClassUtils.isPresent(CONNECTION_DETAILS, beans.getBeanClassLoader())
                && Stream.of(beans.getBeanNamesForType(
                                ClassUtils.resolveClassName(CONNECTION_DETAILS, beans.getBeanClassLoader())))
                        .anyMatch(name -> beans.containsBeanDefinition(name)
                                && ContainerImageMetadata.isPresent(beans.getBeanDefinition(name)));
    }
}
