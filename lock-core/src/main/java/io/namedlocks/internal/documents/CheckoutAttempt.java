package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import io.namedlocks.internal.engine.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to take or renew a persistent lock.
 *
 * <p>The version is read only while the document is the caller's, or a whole check-out by somebody else could come between
 * the check and the lock. So a free document first gets a {@link DocumentEntry.Kind#CHECKING} entry. If the attempt
 * fails, whatever it put on a free document, or may have put, is taken back.
 */
final class CheckoutAttempt {
    private final DocumentRecords records;
    private final CheckoutRequest request;
    private final List<String> ownEntries = new ArrayList<>();
    private @Nullable String checkedUnder;

    private CheckoutAttempt(DocumentRecords records, CheckoutRequest request) {
        this.records = records;
        this.request = request;
    }

    static Answer take(DocumentRecords records, CheckoutRequest request) {
        CheckoutAttempt attempt = new CheckoutAttempt(records, request);
        try {
            // A round is repeated only after a step forward, by this call or by another.
            Answer answer = null;
            while (answer == null) {
                answer = attempt.step(records.read(request.id()));
            }
            return answer;
        } catch (RuntimeException | Error failure) {
            attempt.takeBack(failure);
            throw failure;
        }
    }

    private @Nullable Answer step(DocumentState state) {
        DocumentEntry current = state.current();
        if (current != null && !request.owns(current.checkout())) {
            return Answer.refused(current.checkout().persistent(request.id()));
        }
        if (current == null || current.kind() == DocumentEntry.Kind.LAST_SAVE) {
            checkedUnder = null;
            Checkout fresh = request.grant(null, state.now());
            if (request.check() == null) {
                return confirm(state, fresh, true);
            }
            put(state, DocumentEntry.fresh(DocumentEntry.Kind.CHECKING, fresh), true);
            return null;
        }
        if (request.check() != null && !current.checkout().id().equals(checkedUnder)) {
            request.verify();
            checkedUnder = current.checkout().id();
            return null;
        }
        boolean isNew = current.kind() == DocumentEntry.Kind.CHECKING || ownEntries.contains(current.id());
        return confirm(state, request.grant(current.checkout(), state.now()), isNew);
    }

    private @Nullable Answer confirm(DocumentState state, Checkout granted, boolean isNew) {
        return put(state, DocumentEntry.fresh(DocumentEntry.Kind.LOCK, granted), isNew)
                ? new Answer(isNew ? Outcome.ACQUIRED : Outcome.RENEWED, granted.persistent(request.id()))
                : null;
    }

    private boolean put(DocumentState state, DocumentEntry entry, boolean isNew) {
        if (isNew) {
            ownEntries.add(entry.id());
        }
        return records.swap(state, state.ids(DocumentEntry::isLock), List.of(entry));
    }

    private void takeBack(Throwable failure) {
        if (!ownEntries.isEmpty()) {
            CompletableFuture<Void> tried = records.remove(request.id(), ownEntries);
            if (!(failure instanceof LockStoreException)) {
                Futures.join(tried);
            }
        }
    }

    /** How a request for a document ended, and the lock that it got or that is in its way. */
    record Answer(Outcome outcome, DocumentLock lock) {
        static Answer refused(DocumentLock other) {
            return new Answer(Outcome.REFUSED, other);
        }

        boolean acquired() {
            return outcome != Outcome.REFUSED;
        }
    }
}
