/**
 * The interface for frameworks. Start at {@link io.namedlocks.spi.LockEngine}. Applications need none of it.
 */
@NullMarked
package io.namedlocks.spi;

import org.jspecify.annotations.NullMarked;
