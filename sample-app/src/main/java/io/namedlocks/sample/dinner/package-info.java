/** The dining philosophers, on real locks. */
@NullMarked
package io.namedlocks.sample.dinner;

import org.jspecify.annotations.NullMarked;
