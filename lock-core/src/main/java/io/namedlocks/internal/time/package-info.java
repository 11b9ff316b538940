/** Clocks and timers. */
@NullMarked
package io.namedlocks.internal.time;

import org.jspecify.annotations.NullMarked;
