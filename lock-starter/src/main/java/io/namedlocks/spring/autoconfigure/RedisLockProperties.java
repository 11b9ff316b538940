package io.namedlocks.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the Redis store.
 *
 * @param trustFailover Whether a service runs the failovers, and moves the address to the new primary for all nodes at once.
 *     Locks then go on while a replica can't be reached.
 * @param url URL of a Redis for the locks, such as redis://host:6379/0, rediss://host or redis-sentinel://host#primary. By
 *     default the locks are in the application's Redis.
 * @param username User for named-locks.redis.url.
 * @param password Password for named-locks.redis.url.
 * @param cluster Whether named-locks.redis.url names nodes of a Redis Cluster.
 * @param sslBundle Name of the SSL bundle for named-locks.redis.url. It turns TLS on.
 */
@ConfigurationProperties("named-locks.redis")
record RedisLockProperties(
        @DefaultValue("false") boolean trustFailover,
        @Nullable String url,
        @Nullable String username,
        @Nullable String password,
        @DefaultValue("false") boolean cluster,
        @Nullable String sslBundle) {
    /** Leaves out the URL and the password, which are secrets. */
    @Override
    public String toString() {
        return "RedisLockProperties[trustFailover=" + trustFailover + ", cluster=" + cluster + "]";
    }
}
