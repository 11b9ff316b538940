/** Binds locks to Spring's transactions. Loaded only where spring-tx is present. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.tx;

import org.jspecify.annotations.NullMarked;
