/** The Micrometer meters. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.meters;

import org.jspecify.annotations.NullMarked;
