package io.namedlocks.store;

import java.util.List;

/**
 * What a key holds. A record without entries takes no room in the store.
 *
 * @param key the key
 * @param version {@link #ABSENT} without entries; else it rises with each change, and is above every version that the key
 *     had before
 * @param entries in stamp order
 * @param readable false if the key holds something in a format that this store does not know; there are then no entries
 */
public record StoreRecord(String key, long version, List<Entry> entries, boolean readable) {
    /** The version of a record without entries. */
    public static final long ABSENT = 0;

    /** A readable record. */
    public StoreRecord(String key, long version, List<Entry> entries) {
        this(key, version, entries, true);
    }

    /** The record of a key that holds nothing. */
    public static StoreRecord absent(String key) {
        return new StoreRecord(key, ABSENT, List.of());
    }

    /** The record of a key that holds something in an unknown format. */
    public static StoreRecord unreadable(String key) {
        return new StoreRecord(key, ABSENT, List.of(), false);
    }
}
