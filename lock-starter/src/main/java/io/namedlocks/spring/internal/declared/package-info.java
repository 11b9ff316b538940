/** Reads and checks the locks that beans declare. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.declared;

import org.jspecify.annotations.NullMarked;
