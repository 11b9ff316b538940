/** How the pre-launch checks reach their verdicts. Not for users. */
@NullMarked
package io.namedlocks.spring.internal.checks;

import org.jspecify.annotations.NullMarked;
