/** Provides the Redis store from the application's own Redis settings. */
@NullMarked
package io.namedlocks.spring.redis;

import org.jspecify.annotations.NullMarked;
