package io.namedlocks.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * The stored form of a record: its entries one after another, each as {@code ;id@node,together[!expiry]#stamp:payload}.
 * No field can hold one of the marks, so SQL finds an entry or a node by searching the text.
 */
final class RecordText {
    static final int FORMAT = 1;

    private RecordText() {}

    /** A key where only text can go. It sorts as the key's bytes do. */
    static String hex(String key) {
        return HexFormat.of().formatHex(key.getBytes(UTF_8));
    }

    static String unhex(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }

    /** An entry with a gap for its stamp. */
    static String unstamped(Entry entry) {
        return head(entry) + ":" + entry.payload();
    }

    /** How any entry with this id starts. */
    static String startOf(String id) {
        return ";" + id + "@";
    }

    /** How this very entry starts, and no later one with its id. */
    static String startOf(Entry entry) {
        return head(entry) + entry.stamp() + ":";
    }

    /** What a record contains if it has an entry of this node. */
    static String markOf(String node) {
        return "@" + node + ",";
    }

    private static String head(Entry entry) {
        String expiry = entry.expiresAt() == Entry.NEVER ? "" : "!" + entry.expiresAt();
        return ";" + entry.id() + "@" + entry.node() + (entry.together() ? ",1" : ",0") + expiry + "#";
    }

    /** Reads {@code "version entries"}, which starts at an index of the text. */
    static StoreRecord parseWithVersion(String key, String text, int from) {
        int space = text.indexOf(' ', from);
        return parse(key, Long.parseLong(text, from, space, 10), text.substring(space + 1));
    }

    static StoreRecord parse(String key, long version, String text) {
        List<Entry> entries = new ArrayList<>();
        try {
            for (int start = 0, end; start < text.length(); start = end) {
                int node = text.indexOf('@', start);
                int together = text.indexOf(',', node);
                int stamp = text.indexOf('#', together);
                int payload = text.indexOf(':', stamp);
                int next = text.indexOf(';', payload);
                end = next < 0 ? text.length() : next;
                entries.add(new Entry(
                        text.substring(start + 1, node),
                        text.substring(node + 1, together),
                        Long.parseLong(text, stamp + 1, payload, 10),
                        text.charAt(together + 1) == '1',
                        stamp == together + 2 ? Entry.NEVER : Long.parseLong(text, together + 3, stamp, 10),
                        text.substring(payload + 1, end)));
            }
        } catch (IndexOutOfBoundsException | NumberFormatException damaged) {
            return StoreRecord.unreadable(key);
        }
        return new StoreRecord(key, version, entries);
    }
}
