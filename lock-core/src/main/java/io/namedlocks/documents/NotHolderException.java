package io.namedlocks.documents;

import io.namedlocks.NamedLockException;
import io.namedlocks.spi.LockNames;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The user tried to write or to unlock a document without holding it. Nothing was saved or unlocked. */
public final class NotHolderException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    private final String id;
    private final @Nullable DocumentLock lock;

    /** Takes the document, the caller, and the lock that is in the way if there is one. */
    public NotHolderException(String id, LockUser user, @Nullable DocumentLock lock) {
        super("User " + LockNames.quote(user.name()) + " does not hold "
                + (lock != null
                        ? "the " + lock
                        : "document " + LockNames.quote(id) + ": it was never locked, or its lock has expired or was"
                                + " unlocked or broken"));
        this.id = id;
        this.lock = lock;
    }

    /** The document. */
    public String id() {
        return id;
    }

    /** Who has the document; empty if it is free. */
    public Optional<DocumentLock> lock() {
        return Optional.ofNullable(lock);
    }
}
