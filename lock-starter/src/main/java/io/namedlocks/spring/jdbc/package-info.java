/** Provides the store for {@code named-locks.store=jdbc}. */
@NullMarked
package io.namedlocks.spring.jdbc;

import org.jspecify.annotations.NullMarked;
