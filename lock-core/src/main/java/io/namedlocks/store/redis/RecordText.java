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
        boolean plain = edit.isLoneRemoval()
                || (edit.isLonePut() && edit.puts().get(0).node().equals(writer));
        StringBuilder text = new StringBuilder(160).append(plain ? "*" : "");
        if (edit.expectedVersion() != Edit.ANY_VERSION) {
            text.append(edit.expectedVersion());
        }
        for (String id : edit.removals()) {
            text.append('<').append(id);
        }
        for (Entry entry : edit.puts()) {
            text.append(';').append(entry.id()).append('@').append(entry.node()).append(entry.together() ? ",+" : ",");
            if (entry.expiresAt() != Entry.NEVER) {
                text.append('!').append(entry.expiresAt());
            }
            text.append('=').append(entry.payload());
        }
        for (String node : edit.alerts()) {
            text.append('>').append(node);
        }
        return text.toString();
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
