package io.namedlocks.spring.internal.observe;

import java.util.List;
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
        @Nullable String error) implements OperationResponseBody {}
