package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockListener;
import io.namedlocks.documents.DocumentLockListener.Operation;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.internal.engine.Listeners;
import io.namedlocks.spi.LockNames;
import java.lang.System.Logger.Level;

/** The log and the listeners. */
final class DocumentListeners {
    static final System.Logger LOG = System.getLogger(DocumentLocks.class.getName());

    private final Listeners<DocumentLockListener> listeners = new Listeners<>(DocumentLocks.class);

    void add(DocumentLockListener listener) {
        listeners.add(listener);
    }

    void publish(DocumentLockEvent event) {
        if (event instanceof DocumentLockEvent.Broken broken) {
            LOG.log(Level.WARNING, "User " + LockNames.quote(broken.brokenBy().name()) + " broke the " + event.lock());
        } else if (event instanceof DocumentLockEvent.Conflict conflict) {
            String why = conflict.winner() == null ? "" : ", for the " + conflict.winner();
            LOG.log(Level.WARNING, "Dropped the " + event.lock() + why, conflict.cause());
        } else {
            LOG.log(Level.DEBUG, () -> "Promoted a provisional lock to the " + event.lock());
        }
        listeners.tell(listener -> listener.onEvent(event));
    }

    void count(Operation operation, Outcome outcome) {
        listeners.tell(listener -> listener.callEnded(operation, outcome));
    }
}
