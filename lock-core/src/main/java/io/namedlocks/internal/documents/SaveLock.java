package io.namedlocks.internal.documents;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.documents.DocumentSave;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.spi.LockAdmin;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One hold of the reserved lock that a document's saves queue for. It lasts until the caller's open transaction ends, and
 * the same thread or transaction may enter it again.
 */
record SaveLock(DocumentRecords records, String id, HeldLock hold) {
    static LockRequest request(Engine engine, String id, LockUser user) {
        return engine.request(LockAdmin.Kind.DOCUMENT, id).owner(user.name());
    }

    /** The id of the entry that a save under this hold puts. */
    String entryId() {
        return "save-" + hold.token();
    }

    /** Reads the record while the lock is surely still held, so that the entry of any other save is a left-over. */
    DocumentState read() {
        DocumentState state = records.read(id);
        hold.checkHeld();
        return state;
    }

    <T extends @Nullable Object, E extends Throwable> T save(
            LockUser user, @Nullable VersionCheck check, DocumentSave<T, E> save) throws E {
        Checkout checkout = putEntry(user);
        if (check != null) {
            check.verify(id);
        }
        hold.checkHeld();
        return save.apply(checkout.shown(id, false, hold.token()));
    }

    /** One compare-and-set checks the holder and puts the save's entry, which is removed when the hold ends. */
    private Checkout putEntry(LockUser user) {
        List<String> own = List.of(entryId());
        while (true) {
            DocumentState state = read();
            DocumentEntry entry = new DocumentEntry(
                    entryId(),
                    DocumentEntry.Kind.SAVING,
                    state.without(this::isLeftOver).heldBy(user));
            Objects.requireNonNull(Hold.of(hold).takerOf(hold.name())).onRelease(own, () -> records.remove(id, own));
            if (state.entries().contains(entry) || records.swap(state, state.ids(this::isLeftOver), List.of(entry))) {
                return entry.checkout();
            }
        }
    }

    private boolean isLeftOver(DocumentEntry entry) {
        return entry.isSave() && !entry.id().equals(entryId());
    }
}
