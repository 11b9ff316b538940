package io.namedlocks.spring.internal.observe;

import io.namedlocks.spi.LockNames;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which part of a listing is asked for. An empty prefix or cursor means none. */
record PageRequest(String prefix, String after, int limit) {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1_000;

    static PageRequest of(@Nullable String prefix, @Nullable String after, @Nullable Integer limit) {
        int size = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
        if (size < 1 || size > MAX_LIMIT) {
            throw new IllegalArgumentException("limit must be from 1 to " + MAX_LIMIT + ", but is " + size);
        }
        return new PageRequest(checked(prefix, "prefix"), checked(after, "after"), size);
    }

    private static String checked(@Nullable String text, String parameter) {
        return text == null || text.isEmpty() ? "" : LockNames.checkText(text, parameter);
    }
}
