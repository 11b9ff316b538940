package io.namedlocks.documents;

import io.namedlocks.LockStoreException;

/** A save needs a persistent lock, and the store can't be reached to promote the provisional one. It did not run. */
public final class ProvisionalLockException extends LockStoreException {
    private static final long serialVersionUID = 1L;

    /** Takes the provisional lock, and why it could not be promoted. */
    public ProvisionalLockException(DocumentLock lock, LockStoreException cause) {
        super("A save needs a persistent lock, but there is only the " + lock + ". " + cause.getMessage(), cause);
    }
}
