/** The four pre-launch checks, for the Actuator endpoint and for an application's own tests. */
@NullMarked
package io.namedlocks.spring.checks;

import org.jspecify.annotations.NullMarked;
