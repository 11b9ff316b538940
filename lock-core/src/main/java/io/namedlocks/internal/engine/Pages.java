package io.namedlocks.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Fills a page from a source in key order, some of whose items do not count. */
public final class Pages {
    /** The most records to ask of a store at once. */
    public static final int MAX_SCAN = 1000;

    private Pages() {}

    /**
     * The first {@code limit} items that follow the cursor {@code after}.
     *
     * @param fetch gives up to so many items after a cursor; fewer means that there are no more
     */
    public static <T> List<T> collect(
            String after,
            int limit,
            int batch,
            BiFunction<String, Integer, List<T>> fetch,
            Function<T, String> key,
            Predicate<T> counts) {
        List<T> found = new ArrayList<>();
        for (String cursor = after; found.size() < limit; ) {
            int wanted = Math.min(batch, limit - found.size());
            List<T> items = fetch.apply(cursor, wanted);
            items.stream().filter(counts).forEach(found::add);
            if (items.size() < wanted) {
                break;
            }
            cursor = key.apply(items.get(wanted - 1));
        }
        return found;
    }
}
