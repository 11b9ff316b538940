/** What a shared store must offer. Start at {@link io.namedlocks.store.LockStore}. */
@NullMarked
package io.namedlocks.store;

import org.jspecify.annotations.NullMarked;
