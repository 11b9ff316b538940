package io.namedlocks.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The order in which entries first reached the store, which a steal's new stamps do not change. */
final class Arrivals {
    private final Map<String, Long> firstStamps = new HashMap<>();

    /** Records may come out of order: a write's wake-up can set off another node's write before its own answer is made. */
    void note(StoreRecord record) {
        record.entries().forEach(entry -> firstStamps.merge(entry.id(), entry.stamp(), Math::min));
    }

    record Arrival(String entryId, String owner) {}

    /** The requests among the entries, in order of arrival. */
    List<Arrival> of(List<Entry> entries) {
        return entries.stream()
                .sorted(Comparator.comparing(entry -> firstStamps.getOrDefault(entry.id(), entry.stamp())))
                .flatMap(entry -> Arrays.stream(entry.payload().split("\\."))
                        .skip(2)
                        .limit(1)
                        .map(owner -> new Arrival(
                                entry.id(), new String(Base64.getUrlDecoder().decode(owner), UTF_8))))
                .toList();
    }
}
