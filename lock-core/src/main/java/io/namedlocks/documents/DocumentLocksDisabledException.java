package io.namedlocks.documents;

import io.namedlocks.NamedLockException;

/** Document locks are turned off. */
public final class DocumentLocksDisabledException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    /** Names the setting. */
    public DocumentLocksDisabledException() {
        super("Document locks are turned off by named-locks.documents.enabled=false, or by documentsEnabled(false) on"
                + " the registry's builder");
    }
}
