package io.namedlocks.store.redis;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.ArrayList;
import java.util.List;

/** Edits and records as the scripts spell them; see write.lua and records.lua. */
final class RecordText {
    private static final String FORMAT = "1:";

    private RecordText() {}

    /** The name of a key's record in the namespace's hash. */
    static String field(String key) {
        return "k" + key;
    }

    static String key(String field) {
        return field.substring(1);
    }

    static String of(Edit edit, String writer) {
        if (edit.isLoneRemoval()) {
            return ";" + edit.removals().get(0) + "@" + writer + ",";
        } else if (edit.isLonePut() && edit.puts().get(0).node().equals(writer)) {
            return put(edit.puts().get(0), edit.expectedVersion() == Edit.ANY_VERSION ? "" : "?");
        }
        StringBuilder text = new StringBuilder(160);
        if (edit.expectedVersion() != Edit.ANY_VERSION) {
            text.append(edit.expectedVersion());
        }
        edit.removals().forEach(id -> text.append('<').append(id));
        edit.puts().forEach(entry -> text.append(put(entry, "")));
        edit.alerts().forEach(node -> text.append('>').append(node));
        return text.append('*').toString();
    }

    private static String put(Entry entry, String end) {
        String expiry = entry.expiresAt() == Entry.NEVER ? "" : "!" + entry.expiresAt();
        return ";" + entry.id() + "@" + entry.node() + (entry.together() ? ",+" : ",") + expiry + "=" + entry.payload()
                + end;
    }

    /** Reads the record that fills {@code text} from the index {@code from} on. */
    static StoreRecord parse(String key, String text, int from) {
        if (from == text.length()) {
            return StoreRecord.absent(key);
        }
        if (!text.startsWith(FORMAT, from)) {
            return StoreRecord.unreadable(key);
        }
        try {
            int start = text.indexOf(';', from);
            long version = Long.parseLong(text, from + FORMAT.length(), start, 10);
            List<Entry> entries = new ArrayList<>(2);
            while (start < text.length()) {
                int next = text.indexOf(';', start + 1);
                int end = next < 0 ? text.length() : next;
                entries.add(entry(text, start + 1, end));
                start = end;
            }
            return new StoreRecord(key, version, entries);
        } catch (NumberFormatException | IndexOutOfBoundsException damaged) {
            return StoreRecord.unreadable(key);
        }
    }

    private static Entry entry(String text, int start, int end) {
        int node = text.indexOf('@', start);
        int flags = text.indexOf(',', node);
        int payload = text.indexOf('=', flags);
        int stamp = text.indexOf('#', payload);
        boolean together = text.charAt(flags + 1) == '+';
        int expiry = together ? flags + 2 : flags + 1;
        return new Entry(
                text.substring(start, node),
                text.substring(node + 1, flags),
                Long.parseLong(text, stamp + 1, end, 10),
                together,
                expiry == payload ? Entry.NEVER : Long.parseLong(text, expiry + 1, payload, 10),
                text.substring(payload + 1, stamp));
    }
}
