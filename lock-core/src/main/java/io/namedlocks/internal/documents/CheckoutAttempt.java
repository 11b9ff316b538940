package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to take or renew a persistent lock.
 *
 * <p>The version is read only while the document is the caller's, or a whole check-out by somebody else could come between
 * the check and the lock. So a free document is first marked {@link DocumentEntry.Kind#CHECKING}. If the attempt fails, whatever it
 * put on a free document, or may have put, is taken back.
 */
final class CheckoutAttempt {
    private final DocumentRecords records;
    private final CheckoutRequest wish;
    private final List<String> ownMarks = new ArrayList<>();
    private @Nullable String checkedUnder;

    private CheckoutAttempt(DocumentRecords records, CheckoutRequest wish) {
        this.records = records;
        this.wish = wish;
    }

    static Answer take(DocumentRecords records, CheckoutRequest wish) {
        CheckoutAttempt taking = new CheckoutAttempt(records, wish);
        try {
            // A round is repeated only after a step forward, by this call or by another.
            Answer answer = null;
            while (answer == null) {
                answer = taking.step(records.read(wish.id()));
            }
            return answer;
        } catch (RuntimeException | Error failure) {
            taking.takeBack(failure);
            throw failure;
        }
    }

    private @Nullable Answer step(DocumentState state) {
        DocumentEntry current = state.current();
        if (current != null && !wish.owns(current.checkout())) {
            return Answer.refused(current.checkout().persistent(wish.id()));
        }
        if (current == null || current.kind() == DocumentEntry.Kind.LAST_SAVE) {
            checkedUnder = null;
            Checkout fresh = wish.grant(null, state.now());
            if (wish.check() == null) {
                return confirm(state, fresh, true);
            }
            put(state, DocumentEntry.fresh(DocumentEntry.Kind.CHECKING, fresh), true);
            return null;
        }
        if (wish.check() != null && !current.checkout().id().equals(checkedUnder)) {
            wish.verify();
            checkedUnder = current.checkout().id();
            return null;
        }
        boolean isNew = current.kind() == DocumentEntry.Kind.CHECKING || ownMarks.contains(current.id());
        return confirm(state, wish.grant(current.checkout(), state.now()), isNew);
    }

    private @Nullable Answer confirm(DocumentState state, Checkout granted, boolean isNew) {
        return put(state, DocumentEntry.fresh(DocumentEntry.Kind.LOCK, granted), isNew)
                ? new Answer(isNew ? Outcome.ACQUIRED : Outcome.RENEWED, granted.persistent(wish.id()))
                : null;
    }

    private boolean put(DocumentState state, DocumentEntry mark, boolean isNew) {
        if (isNew) {
            ownMarks.add(mark.id());
        }
        return records.swap(state, state.ids(DocumentEntry::isLock), List.of(mark));
    }

    private void takeBack(Throwable failure) {
        if (!ownMarks.isEmpty()) {
            CompletableFuture<Void> tried = records.remove(wish.id(), ownMarks);
            if (!(failure instanceof LockStoreException)) {
                tried.join();
            }
        }
    }
}
