package io.namedlocks.internal.memory;

import io.namedlocks.internal.time.Stacks;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The record operations of {@link LockStore}, in the heap. The caller provides exclusion. */
final class RecordMap {
    /** Code point order, which is the order of UTF-8 bytes. */
    private static final Comparator<String> BY_BYTES = (one, other) -> {
        int common = Math.min(one.length(), other.length());
        for (int i = 0; i < common; i++) {
            if (one.charAt(i) != other.charAt(i)) {
                return Integer.compare(one.codePointAt(i), other.codePointAt(i));
            }
        }
        return one.length() - other.length();
    };

    private final NavigableMap<String, StoreRecord> records = new TreeMap<>(BY_BYTES);
    private long counter;

    RecordMap(long nowMillis) {
        counter = nowMillis * 1000;
    }

    StoreRecord get(String key) {
        StoreRecord record = records.get(key);
        return record != null ? record : StoreRecord.absent(key);
    }

    List<StoreRecord> scan(String prefix, String after, int limit) {
        boolean fromPrefix = BY_BYTES.compare(after, prefix) < 0;
        List<StoreRecord> page = new ArrayList<>();
        for (StoreRecord record :
                records.tailMap(fromPrefix ? prefix : after, fromPrefix).values()) {
            if (page.size() == limit || !record.key().startsWith(prefix)) {
                break;
            }
            page.add(record);
        }
        return page;
    }

    WriteReply.Result apply(Edit edit) {
        StoreRecord before = get(edit.key());
        if (edit.expectedVersion() != Edit.ANY_VERSION && edit.expectedVersion() != before.version()) {
            return new WriteReply.Result(WriteReply.Outcome.REFUSED, before);
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        before.entries().forEach(entry -> entries.put(entry.id(), entry));
        edit.removals().forEach(entries::remove);
        for (Entry put : edit.puts()) {
            Entry kept = entries.getOrDefault(put.id(), put);
            long stamp = entries.containsKey(put.id()) ? kept.stamp() : ++counter;
            entries.put(
                    put.id(),
                    new Entry(put.id(), kept.node(), stamp, kept.together(), kept.expiresAt(), put.payload()));
        }
        List<Entry> after = List.copyOf(entries.values());
        Stacks.reserve(); // A tree that is half rotated has a cycle.
        if (after.isEmpty()) {
            records.remove(edit.key());
        } else if (!after.equals(before.entries())) {
            records.put(edit.key(), new StoreRecord(edit.key(), ++counter, after));
        }
        return new WriteReply.Result(WriteReply.Outcome.APPLIED, get(edit.key()));
    }

    /** The edits that remove every entry that is due. */
    Stream<Edit> removalsOf(Predicate<Entry> due) {
        return records.values().stream()
                .filter(record -> record.entries().stream().anyMatch(due))
                .map(record -> new Edit(
                        record.key(),
                        Edit.ANY_VERSION,
                        record.entries().stream().filter(due).map(Entry::id).toList(),
                        List.of(),
                        List.of()));
    }
}
