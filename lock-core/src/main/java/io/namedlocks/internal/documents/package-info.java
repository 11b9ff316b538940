/**
 * Document locks, on plain records.
 *
 * <p>Each document has one record, and every decision is a compare-and-set on it, so that {@code lock} needs no queue.
 * Saves queue for a reserved lock, the document's gate, and while one runs it keeps a mark in the record. That mark holds
 * the lock up past its expiry and its sweep, and sends unlocks and breaks to the gate to wait.
 */
@NullMarked
package io.namedlocks.internal.documents;

import org.jspecify.annotations.NullMarked;
