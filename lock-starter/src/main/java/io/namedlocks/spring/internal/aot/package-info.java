/** What a native image must keep for the locks. */
@NullMarked
package io.namedlocks.spring.internal.aot;

import org.jspecify.annotations.NullMarked;
