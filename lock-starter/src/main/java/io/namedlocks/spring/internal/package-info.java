/** What the starter's packages share. Not for users. */
@NullMarked
package io.namedlocks.spring.internal;

import org.jspecify.annotations.NullMarked;
