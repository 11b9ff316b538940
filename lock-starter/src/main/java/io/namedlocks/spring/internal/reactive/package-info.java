/** Holds a lock for a subscription. Loaded only where Reactor is present. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.reactive;

import org.jspecify.annotations.NullMarked;
