package io.namedlocks.store;

import java.util.List;

/**
 * An atomic change to one record: the removals, then the puts in order.
 *
 * <p>After an edit that removed an entry, the store wakes the node of the first entry and, while entries from the first
 * on are {@link Entry#together()}, the nodes of those too; but never the writer.
 *
 * @param key the record's key
 * @param expectedVersion {@link #ANY_VERSION}, or the version without which nothing is changed
 * @param removals ids to remove; one that is not there is ignored
 * @param puts entries to append, each with a new stamp. Where the id is still there after the removals, that entry keeps
 *     its place and stamp and only its payload is replaced, so that an edit can be repeated.
 * @param alerts nodes to wake, whose next {@link Renewal} also names this key; one without a lease is ignored
 */
public record Edit(String key, long expectedVersion, List<String> removals, List<Entry> puts, List<String> alerts) {
    /** Makes an edit unconditional. */
    public static final long ANY_VERSION = -1;

    /** The most removals, and about the most puts, that the engine makes in one edit. Search the record once, not for each. */
    public static final int MAX_CHANGES = 16_384;

    /** Whether this only puts one entry without an expiry, and may find the key free: the usual way to take a lock. */
    public boolean isLonePut() {
        return puts.size() == 1
                && removals.isEmpty()
                && alerts.isEmpty()
                && expectedVersion <= StoreRecord.ABSENT
                && puts.get(0).expiresAt() == Entry.NEVER;
    }

    /** Whether this only removes one entry, whatever the version: the usual way to release a lock. */
    public boolean isLoneRemoval() {
        return removals.size() == 1 && puts.isEmpty() && alerts.isEmpty() && expectedVersion == ANY_VERSION;
    }

    /** What a lone put leaves under a free key, or a lone removal of a record's only entry. */
    public StoreRecord recordIfAlone(long stamp) {
        if (puts.isEmpty()) {
            return StoreRecord.absent(key);
        }
        Entry put = puts.get(0);
        return new StoreRecord(
                key,
                stamp,
                List.of(new Entry(put.id(), put.node(), stamp, put.together(), put.expiresAt(), put.payload())));
    }
}
