package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockListener.Outcome;

/** How a request for a document ended, and the lock that it got or that is in its way. */
record Answer(Outcome outcome, DocumentLock lock) {
    static Answer refused(DocumentLock other) {
        return new Answer(Outcome.REFUSED, other);
    }

    boolean acquired() {
        return outcome != Outcome.REFUSED;
    }
}
