package io.namedlocks.simulation;

import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order in which entries first reached the store, which a steal's new stamps do not change. */
final class Arrivals {
    private final Map<String, Long> firstStamps = new HashMap<>();

    void note(StoreRecord record) {
        record.entries().forEach(entry -> firstStamps.putIfAbsent(entry.id(), entry.stamp()));
    }

    /** The owners of the entries, in order of arrival. */
    List<String> owners(List<Entry> entries) {
        return entries.stream()
                .sorted(Comparator.comparing(entry -> firstStamps.getOrDefault(entry.id(), entry.stamp())))
                .map(entry -> entry.payload().split("\\."))
                .filter(fields -> fields.length >= 3)
                .map(fields -> new String(
                        java.util.Base64.getUrlDecoder().decode(fields[2]), java.nio.charset.StandardCharsets.UTF_8))
                .toList();
    }
}
