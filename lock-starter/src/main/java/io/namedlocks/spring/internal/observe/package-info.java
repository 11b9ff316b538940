/** Meters, logs, observations, checks and Actuator. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.observe;

import org.jspecify.annotations.NullMarked;
