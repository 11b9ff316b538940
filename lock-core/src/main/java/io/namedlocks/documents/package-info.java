/** Check-outs that belong to people and outlive requests. Start at {@link io.namedlocks.documents.DocumentLocks}. */
@NullMarked
package io.namedlocks.documents;

import org.jspecify.annotations.NullMarked;
