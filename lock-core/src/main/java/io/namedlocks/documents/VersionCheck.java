package io.namedlocks.documents;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The version of a document that the caller read, and a way to read the current one. */
public final class VersionCheck {
    private final @Nullable Object read;
    private final Supplier<? extends @Nullable Object> current;

    private VersionCheck(@Nullable Object read, Supplier<? extends @Nullable Object> current) {
        this.read = read;
        this.current = Objects.requireNonNull(current, "current");
    }

    /**
     * Requires the version to be unchanged. Versions are compared by {@code equals}, arrays by their content, and an
     * {@code Integer} with a {@code Long} by value.
     *
     * @param read the version that the caller read; null for a document that did not exist
     * @param current reads the committed version, past any cache
     */
    public static VersionCheck unchangedSince(@Nullable Object read, Supplier<? extends @Nullable Object> current) {
        return new VersionCheck(read, current);
    }

    /**
     * Reads the current version of the document with this id.
     *
     * @throws DocumentChangedException if it is not the one that was read
     */
    public void verify(String id) {
        Object now = current.get();
        if (!Objects.deepEquals(widened(read), widened(now))) {
            throw new DocumentChangedException(id, read, now);
        }
    }

    private static @Nullable Object widened(@Nullable Object version) {
        return version instanceof Integer || version instanceof Short
                ? (Object) ((Number) version).longValue()
                : version;
    }
}
