package io.namedlocks.documents;

import io.namedlocks.NamedLockException;
import io.namedlocks.spi.LockNames;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The document was saved after the caller read it. The caller must read it again. */
public final class DocumentChangedException extends NamedLockException {
    private static final long serialVersionUID = 1L;

    private final String id;
    private final transient @Nullable Object readVersion;
    private final transient @Nullable Object currentVersion;

    /** Takes the document and the two versions. */
    public DocumentChangedException(String id, @Nullable Object readVersion, @Nullable Object currentVersion) {
        super("Document " + LockNames.quote(id) + " has changed since it was read: its version was " + show(readVersion)
                + " and is now " + show(currentVersion));
        this.id = id;
        this.readVersion = readVersion;
        this.currentVersion = currentVersion;
    }

    private static String show(@Nullable Object version) {
        return LockNames.quote(
                version instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(version));
    }

    /** The document. */
    public String id() {
        return id;
    }

    /** The version that the caller read. */
    public @Nullable Object readVersion() {
        return readVersion;
    }

    /** The version that the document has now. */
    public @Nullable Object currentVersion() {
        return currentVersion;
    }
}
