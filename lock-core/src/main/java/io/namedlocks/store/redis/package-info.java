/** Locks shared through Redis, on the Lettuce client. Start at {@link io.namedlocks.store.redis.RedisLockStore}. */
@NullMarked
package io.namedlocks.store.redis;

import org.jspecify.annotations.NullMarked;
