/** The endpoint and the health indicator. Linked only where Actuator is present. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.actuator;

import org.jspecify.annotations.NullMarked;
