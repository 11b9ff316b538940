package io.namedlocks.spring.autoconfigure;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Spring Data Redis writes caches in the background by default. A value that locked code has put could then land after the
 * release, and over the next holder's. This comes first, so an application's own customizer can choose another writer.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass({RedisCacheManagerBuilderCustomizer.class, RedisCacheWriter.class})
final class ImmediateCacheWrites {

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    RedisCacheManagerBuilderCustomizer namedLockImmediateCacheWrites(
            ObjectProvider<RedisConnectionFactory> connections) {
        return builder -> builder.cacheWriter(
                RedisCacheWriter.create(connections.getObject(), writer -> writer.immediateWrites()));
    }
}
