package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.StoreRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A document's record as it was read, with the store's clock at that moment. */
record DocumentState(String id, long version, long now, List<DocumentEntry> entries) {
    static DocumentState of(String id, StoreRecord record, long now) {
        if (!record.readable()) {
            throw new UnknownFormatException(id, null);
        }
        try {
            return new DocumentState(
                    id,
                    record.version(),
                    now,
                    record.entries().stream().map(DocumentEntry::of).toList());
        } catch (IllegalArgumentException e) {
            throw new UnknownFormatException(id, e);
        }
    }

    /** The entry that says who has the document; null if it is free. A save keeps up a lock that has expired. */
    @Nullable
    DocumentEntry current() {
        return first(entry -> entry.kind() == DocumentEntry.Kind.LOCK
                        && !entry.checkout().hasExpired(now))
                .or(() -> first(entry -> entry.kind() == DocumentEntry.Kind.CHECKING))
                .or(() -> first(DocumentEntry::isSave))
                .orElse(null);
    }

    /** The check-out under which the user may save. */
    Checkout heldBy(LockUser user) {
        DocumentEntry current = current();
        if (current != null && !current.checkout().isHeldBy(user)) {
            throw new NotHolderException(id, user, current.checkout().persistent(id));
        } else if (current == null
                || (current.kind() != DocumentEntry.Kind.LOCK && current.kind() != DocumentEntry.Kind.SAVING)) {
            throw new NotHolderException(id, user, null);
        }
        return current.checkout();
    }

    Optional<DocumentLock> lock() {
        return Optional.ofNullable(current()).map(entry -> entry.checkout().persistent(id));
    }

    Optional<DocumentEntry> first(Predicate<DocumentEntry> test) {
        return entries.stream().filter(test).findFirst();
    }

    List<String> ids(Predicate<DocumentEntry> test) {
        return entries.stream().filter(test).map(DocumentEntry::id).toList();
    }

    DocumentState without(Predicate<DocumentEntry> test) {
        return new DocumentState(
                id, version, now, entries.stream().filter(test.negate()).toList());
    }

    /** The store answered, but with a record that this version must leave alone. No provisional lock stands in for it. */
    static final class UnknownFormatException extends LockStoreException {
        private static final long serialVersionUID = 1L;

        UnknownFormatException(String id, @Nullable Throwable cause) {
            super(
                    "The lock on document " + LockNames.quote(id)
                            + " is stored in an unknown format, and was left as it is."
                            + " A newer version of Named Locks may have written it.",
                    cause);
        }
    }
}
