/** Runs annotated methods under their locks. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.advice;

import org.jspecify.annotations.NullMarked;
