/** The queues of many processes, on any {@link io.namedlocks.store.LockStore}. */
@NullMarked
package io.namedlocks.internal.cluster;

import org.jspecify.annotations.NullMarked;
