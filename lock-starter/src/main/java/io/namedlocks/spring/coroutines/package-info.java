/** Locks for Kotlin coroutines. */
@NullMarked
package io.namedlocks.spring.coroutines;

import org.jspecify.annotations.NullMarked;
