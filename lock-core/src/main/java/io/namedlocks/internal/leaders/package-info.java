/** Lasting leaders and leader rounds, each the holder of a reserved lock. */
@NullMarked
package io.namedlocks.internal.leaders;

import org.jspecify.annotations.NullMarked;
