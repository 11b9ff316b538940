package io.namedlocks.documents;

import java.util.List;
import java.util.Optional;

/**
 * One page of {@link DocumentLocks#list}.
 *
 * @param locks the locks; fewer than were asked for, even none, if some have only just ended
 * @param next what to pass as {@code after} for the next page; empty on the last page
 */
public record DocumentLockPage(List<DocumentLock> locks, Optional<String> next) {
    /** Copies the locks. */
    public DocumentLockPage {
        locks = List.copyOf(locks);
    }
}
