/** Work that runs at most once a period across the cluster. */
@NullMarked
package io.namedlocks.internal.rounds;

import org.jspecify.annotations.NullMarked;
