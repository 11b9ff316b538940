package io.namedlocks.spring.autoconfigure;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the Redis store.
 *
 * @param trustFailover Whether a service runs the failovers, and moves the address to the new primary for all nodes at once.
 *     Locks then go on while a replica can't be reached.
 */
@ConfigurationProperties("named-locks.redis")
public record RedisLockProperties(@DefaultValue("false") boolean trustFailover) {}
