/** What a coroutine carries while it runs under a lock. */
@NullMarked
package io.namedlocks.spring.internal.coroutines;

import org.jspecify.annotations.NullMarked;
