package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.store.redis.RedisLockStore;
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
import org.springframework.util.StringUtils;

/**
 * Provides the store for {@code named-locks.store=redis}. It has no condition on classes: a missing client must stop the
 * start-up. The beans are lazy, so that an application with a registry of its own needs none of this.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "named-locks.store", havingValue = "redis")
@ConditionalOnMissingBean(LockStore.class)
@EnableConfigurationProperties(RedisLockProperties.class)
public final class RedisLockStoreAutoConfiguration {
    private static final String LETTUCE = "io.lettuce.core.RedisClient";
    private static final String SPRING_DATA = "org.springframework.data.redis.connection.RedisConnectionFactory";

    private static final String CONNECTION_DETAILS =
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";

    RedisLockStoreAutoConfiguration() {}

    @Bean
    @Lazy
    StoreWithClient namedLocksRedisClient(RedisLockProperties properties, ApplicationContext context) {
        boolean hasUrl = StringUtils.hasText(properties.url());
        for (String className : hasUrl ? List.of(LETTUCE) : List.of(LETTUCE, SPRING_DATA)) {
            if (!ClassUtils.isPresent(className, context.getClassLoader())) {
                throw new StoreSetupException(
                        "named-locks.store is redis, but " + className + " is not on the class path.",
                        "Add spring-boot-starter-data-redis with its default client, Lettuce. Or add only io.lettuce:lettuce-core"
                                + " and set named-locks.redis.url, which works beside Jedis or Redisson too.");
            }
        }
        if (hasUrl) {
            return RedisUrlSettings.createStore(properties, context);
        } else if (properties.cluster()
                || Stream.of(properties.username(), properties.password(), properties.sslBundle())
                        .anyMatch(StringUtils::hasText)) {
            throw new StoreSetupException(
                    "named-locks.redis has a username, a password, an ssl-bundle or cluster, but no url.",
                    "Set named-locks.redis.url too.");
        }
        return LettuceSettings.createStore(context);
    }

    @Bean
    @Lazy
    LockStore namedLocksRedisStore(
            StoreWithClient client, RedisLockProperties properties, ConfigurableListableBeanFactory beans) {
        if (properties.trustFailover()) {
            client.store().trustFailover();
        }
        if (!StringUtils.hasText(properties.url()) && isInAContainerOfThisRun(beans)) {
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

    /** Keeps the store's client out of the application's reach, and shuts it down with the context. */
    record StoreWithClient(RedisLockStore store, Runnable shutDownClient) implements AutoCloseable {
        @Override
        public void close() {
            shutDownClient.run();
        }
    }
}
