/** Plain records, for what outlives a request: documents and rounds. */
@NullMarked
package io.namedlocks.internal.records;

import org.jspecify.annotations.NullMarked;
