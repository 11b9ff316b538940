package io.namedlocks.internal.documents;

import io.namedlocks.HeldLock;
import io.namedlocks.LockRequest;
import io.namedlocks.documents.LockUser;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.spi.LockAdmin;
import java.util.List;
import java.util.Objects;

/**
 * A turn at a document: the reserved lock that its saves queue for. It lasts until the caller's open transaction ends, and
 * the same thread or transaction may enter it again.
 */
final class SaveLock {
    private final DocumentRecords records;
    private final String id;
    private final HeldLock hold;

    SaveLock(DocumentRecords records, String id, HeldLock hold) {
        this.records = records;
        this.id = id;
        this.hold = hold;
    }

    static LockRequest request(Engine engine, String id, LockUser user) {
        return engine.request(LockAdmin.Kind.DOCUMENT, id).owner(user.name());
    }

    long token() {
        return hold.token();
    }

    /** The id of this turn's mark. */
    String markId() {
        return "save-" + token();
    }

    /** Reads the record while the turn is surely still this one, so that the mark of any other save is a left-over. */
    DocumentState read() {
        DocumentState state = records.read(id);
        checkHeld();
        return state;
    }

    boolean isLeftOver(DocumentEntry mark) {
        return mark.isSave() && !mark.id().equals(markId());
    }

    /** Has this turn's mark removed when the turn ends. */
    void unmarkAtEnd() {
        List<String> marks = List.of(markId());
        Objects.requireNonNull(Hold.of(hold).takerOf(hold.name())).onRelease(marks, () -> records.remove(id, marks));
    }

    void checkHeld() {
        hold.checkHeld();
    }
}
