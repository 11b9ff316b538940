/** Fair, named locks. Start at {@link io.namedlocks.NamedLockRegistry}. */
@NullMarked
package io.namedlocks;

import org.jspecify.annotations.NullMarked;
