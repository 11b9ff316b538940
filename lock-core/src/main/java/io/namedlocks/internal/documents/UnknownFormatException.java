package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.spi.LockNames;
import org.jspecify.annotations.Nullable;

/** The store answered, but with a record that this version must leave alone. No provisional lock stands in for it. */
final class UnknownFormatException extends LockStoreException {
    private static final long serialVersionUID = 1L;

    UnknownFormatException(String id, @Nullable Throwable cause) {
        super(
                "The lock on document " + LockNames.quote(id)
                        + " is stored in an unknown format, and was left as it is."
                        + " A newer version of Named Locks may have written it.",
                cause);
    }
}
