/** Records kept in the heap. */
@NullMarked
package io.namedlocks.internal.memory;

import org.jspecify.annotations.NullMarked;
