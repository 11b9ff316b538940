package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentSave;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.internal.engine.Engine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs saves. The holder is checked and the save's mark put by one compare-and-set, at the gate. */
final class Saves {
    private final Engine engine;
    private final DocumentRecords records;

    Saves(Engine engine, DocumentRecords records) {
        this.engine = engine;
        this.records = records;
    }

    <T extends @Nullable Object, E extends Throwable> T write(
            String id, LockUser user, @Nullable VersionCheck check, DocumentSave<T, E> save) throws E {
        heldBy(user, records.read(id)); // A stranger neither waits for the gate nor keeps it for a transaction.
        return SaveLock.request(engine, id, user).call(hold -> {
            SaveLock gate = new SaveLock(records, id, hold);
            Checkout checkout = mark(gate, user);
            if (check != null) {
                check.verify(id);
            }
            gate.checkHeld();
            return save.apply(checkout.shown(id, false, gate.token()));
        });
    }

    private Checkout mark(SaveLock gate, LockUser user) {
        while (true) {
            DocumentState state = gate.read();
            DocumentEntry mark = new DocumentEntry(
                    gate.markId(), DocumentEntry.Kind.SAVING, heldBy(user, state.without(gate::isLeftOver)));
            gate.unmarkAtEnd();
            if (state.marks().contains(mark) || records.swap(state, state.ids(gate::isLeftOver), List.of(mark))) {
                return mark.checkout();
            }
        }
    }

    private static Checkout heldBy(LockUser user, DocumentState state) {
        DocumentEntry current = state.current();
        if (current == null) {
            throw new NotHolderException(state.id(), user, null);
        }
        if (!current.checkout().isHeldBy(user)) {
            throw new NotHolderException(state.id(), user, current.checkout().persistent(state.id()));
        }
        if (current.kind() != DocumentEntry.Kind.LOCK && current.kind() != DocumentEntry.Kind.SAVING) {
            throw new NotHolderException(state.id(), user, null);
        }
        return current.checkout();
    }
}
