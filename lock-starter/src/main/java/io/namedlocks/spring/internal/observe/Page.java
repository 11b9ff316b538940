package io.namedlocks.spring.internal.observe;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * Part of a listing.
 *
 * @param next what to pass as {@code after} for the next page; null on the last
 * @param error why the listing could not be read; there are then no items, so that it can't be taken for an empty one
 */
public record Page<T>(
        @Nullable List<T> items,
        @Nullable String next,
        @Nullable String error) implements OperationResponseBody {
    /** Takes one item more than the page has room for, which shows that another page follows. */
    static <T> Page<T> of(List<T> found, int limit, Function<T, String> key) {
        return found.size() > limit
                ? new Page<>(found.subList(0, limit), key.apply(found.get(limit - 1)), null)
                : new Page<>(found, null, null);
    }

    static <T> Page<T> failed(@Nullable String error) {
        return new Page<>(null, null, error);
    }
}
