/** Puts a registry together. Nothing in or under this package is public API. */
@NullMarked
package io.namedlocks.internal;

import org.jspecify.annotations.NullMarked;
