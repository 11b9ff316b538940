package io.namedlocks.internal.cluster;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How a thief gets to the head of a record. It can't just remove the holders: they would not know, and their node might be
 * passing the name on at that moment. So it puts a mark ahead of itself for each node that may have a holder. That node
 * evicts its holders and then removes its mark; if it is dead, its mark is swept with its lease.
 */
final class Steals {
    private Steals() {}

    /**
     * The edit that leaves marks, then the thief, then everybody else in their order. All but the earlier marks are
     * stamped anew, so that tokens still rise in the order of the grants.
     *
     * @param gone the ids that the thief's node is removing anyway
     */
    static Edit jump(
            String key, long version, List<Entry> queue, List<String> gone, String thiefId, Supplier<String> newIds) {
        Set<String> leaving = new LinkedHashSet<>(gone);
        List<Entry> requests = queue.stream()
                .filter(entry -> !Payloads.isMark(entry) && !leaving.contains(entry.id()))
                .toList();
        List<Entry> others =
                requests.stream().filter(entry -> !entry.id().equals(thiefId)).toList();
        List<String> marked = List.copyOf(Queues.possibleHolders(others));
        List<Entry> puts = new ArrayList<>();
        marked.forEach(node -> puts.add(Payloads.mark(newIds.get(), node, "")));
        requests.stream().filter(entry -> entry.id().equals(thiefId)).forEach(puts::add);
        puts.addAll(others);
        requests.forEach(entry -> leaving.add(entry.id()));
        return new Edit(key, version, List.copyOf(leaving), puts, marked);
    }

    /** Whether only marks stand ahead of the entry. */
    static boolean isAtHead(List<Entry> queue, String id) {
        return queue.stream()
                .filter(entry -> !Payloads.isMark(entry))
                .limit(1)
                .anyMatch(entry -> entry.id().equals(id));
    }

    static List<String> markedNodes(List<Entry> queue) {
        return queue.stream()
                .filter(Payloads::isMark)
                .map(Entry::node)
                .distinct()
                .toList();
    }
}
