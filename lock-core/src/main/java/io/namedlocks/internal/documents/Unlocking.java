package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import java.util.List;
import java.util.stream.Stream;

/**
 * One unlock or break. It is aimed at the check-out that it first saw, so that after a wait or a doubt it can't hit the
 * next one. Only while the record has a save's entry does it wait for the {@link SaveLock}.
 */
final class Unlocking {
    private final Engine engine;
    private final DocumentRecords records;
    private final DocumentListeners listeners;
    private final String id;
    private final LockUser user;

    /** What this call has done so far. */
    private Outcome outcome = Outcome.FREE;

    Unlocking(Engine engine, DocumentRecords records, DocumentListeners listeners, String id, LockUser user) {
        this.engine = engine;
        this.records = records;
        this.listeners = listeners;
        this.id = id;
        this.user = user;
    }

    /** Returns whether unlocking would be a break. */
    static boolean breaks(LockUser user, DocumentLock lock) {
        if (!lock.isHeldBy(user) && !user.breakRights()) {
            throw new NotHolderException(lock.id(), user, lock);
        }
        return !lock.isHeldBy(user);
    }

    Outcome run() {
        DocumentState state = records.read(id);
        DocumentEntry current = state.current();
        if (current == null) {
            return Outcome.FREE;
        }
        Checkout target = current.checkout();
        boolean breaking = breaks(user, target.persistent(id));
        if (!breaking) {
            outcome = Outcome.RELEASED;
        }
        try {
            for (; isStill(target, state); state = records.read(id)) {
                if (state.first(DocumentEntry::isSave).isPresent()) {
                    SaveLock.request(engine, id, user)
                            .staleReadsOk()
                            .run(hold -> endUnder(new SaveLock(records, id, hold), target, breaking));
                    break;
                }
                if (end(state, target, breaking, List.of())) {
                    break;
                }
            }
        } finally {
            if (outcome == Outcome.BROKEN) {
                announce(target);
            }
        }
        return outcome;
    }

    private static boolean isStill(Checkout target, DocumentState state) {
        DocumentEntry current = state.current();
        return current != null
                && current.kind() != DocumentEntry.Kind.LAST_SAVE
                && current.checkout().id().equals(target.id());
    }

    /** A save under this very hold has yet to commit, so its entry stays and keeps others out until then. */
    private void endUnder(SaveLock saveLock, Checkout target, boolean breaking) {
        for (DocumentState state = saveLock.read(); isStill(target, state); state = saveLock.read()) {
            List<DocumentEntry> last = state.first(entry -> entry.id().equals(saveLock.entryId())).stream()
                    .map(own -> new DocumentEntry(own.id(), DocumentEntry.Kind.LAST_SAVE, own.checkout()))
                    .toList();
            if (end(state, target, breaking, last)) {
                return;
            }
        }
    }

    private boolean end(DocumentState state, Checkout target, boolean breaking, List<DocumentEntry> kept) {
        List<String> removals = state.ids(entry -> entry.isLock() || entry.isSave());
        if (!breaking) {
            return records.swap(state, removals, kept);
        }
        DocumentEntry receipt = DocumentEntry.fresh(DocumentEntry.Kind.RECEIPT, target);
        try {
            if (!records.swap(
                    state,
                    removals,
                    Stream.concat(kept.stream(), Stream.of(receipt)).toList())) {
                return false;
            }
        } catch (LockStoreException inDoubt) {
            records.ifItLanded(id, receipt, () -> {
                announce(target);
                Futures.join(records.remove(id, List.of(receipt.id())));
            });
            throw inDoubt;
        }
        outcome = Outcome.BROKEN;
        Futures.join(records.remove(id, List.of(receipt.id())));
        return true;
    }

    private void announce(Checkout broken) {
        listeners.publish(new DocumentLockEvent.Broken(broken.persistent(id), user));
    }
}
