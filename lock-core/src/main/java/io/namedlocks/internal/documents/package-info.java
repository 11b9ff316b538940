/**
 * Document locks, on plain records.
 *
 * <p>Each document has one record, and every decision is a compare-and-set on it, so that {@code lock} needs no queue.
 * Saves queue for a reserved lock, the document's save lock, and while one runs it keeps an entry in the record. That entry
 * holds the check-out up past its expiry and its sweep, and makes unlocks and breaks wait for the save lock.
 */
@NullMarked
package io.namedlocks.internal.documents;

import org.jspecify.annotations.NullMarked;
