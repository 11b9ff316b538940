package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.store.StoreRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A document's record as it was read, with the store's clock at that moment. */
record DocumentState(String id, long version, long now, List<DocumentEntry> marks) {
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

    /** The mark that says who has the document; null if it is free. A save keeps up a lock that has expired. */
    @Nullable
    DocumentEntry current() {
        return first(mark -> mark.kind() == DocumentEntry.Kind.LOCK
                        && !mark.checkout().hasExpired(now))
                .or(() -> first(mark -> mark.kind() == DocumentEntry.Kind.CHECKING))
                .or(() -> first(DocumentEntry::isSave))
                .orElse(null);
    }

    Optional<DocumentLock> lock() {
        return Optional.ofNullable(current()).map(mark -> mark.checkout().persistent(id));
    }

    Optional<DocumentEntry> first(Predicate<DocumentEntry> test) {
        return marks.stream().filter(test).findFirst();
    }

    List<String> ids(Predicate<DocumentEntry> test) {
        return marks.stream().filter(test).map(DocumentEntry::id).toList();
    }

    DocumentState without(Predicate<DocumentEntry> test) {
        return new DocumentState(
                id, version, now, marks.stream().filter(test.negate()).toList());
    }
}
