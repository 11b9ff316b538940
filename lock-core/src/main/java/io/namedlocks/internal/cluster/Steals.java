package io.namedlocks.internal.cluster;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a thief gets to the head of a record. It can't just remove the holders: they would not know, and their node might be
 * passing the name on at that moment. So a mark goes ahead of it for each node that may have a holder. That node evicts its
 * holders and then removes its mark; if it is dead, its mark is swept with its lease.
 *
 * <p>The move rewrites the record, so it names a version, and a busy record is never the same for long. So a thief first
 * joins at the tail, and every node that sees it there tries the move in place of its next edit. One of them wins.
 */
final class Steals {
    private Steals() {}

    /** The first thief that has another request ahead of it. */
    static @Nullable Entry waitingThief(List<Entry> queue, Predicate<Entry> gone) {
        boolean behind = false;
        for (Entry entry : queue) {
            if (behind && Payloads.isThief(entry) && !gone.test(entry)) {
                return entry;
            }
            behind = behind || !(Payloads.isMark(entry) || gone.test(entry));
        }
        return null;
    }

    /**
     * The edit that leaves marks, then the thief, then everybody else in their order. All but the earlier marks are
     * stamped anew, so that tokens still rise in the order of the grants.
     *
     * @param gone the ids that this node is removing anyway
     */
    static Edit move(
            String key, long version, List<Entry> queue, List<String> gone, Entry thief, Supplier<String> newIds) {
        Set<String> removals = new LinkedHashSet<>(gone);
        List<Entry> others = new ArrayList<>();
        for (Entry entry : queue) {
            if (!Payloads.isMark(entry) && removals.add(entry.id()) && !entry.equals(thief)) {
                // An earlier thief has had its turn.
                others.add(entry.stamp() < thief.stamp() ? Payloads.ordinary(entry) : entry);
            }
        }
        List<String> marked = List.copyOf(Queues.possibleHolders(others));
        List<Entry> puts = new ArrayList<>();
        marked.forEach(node -> puts.add(Payloads.mark(newIds.get(), node, "")));
        puts.add(Payloads.ordinary(thief));
        puts.addAll(others);
        return new Edit(key, version, List.copyOf(removals), puts, marked);
    }

    static List<String> markedNodes(List<Entry> queue) {
        return queue.stream()
                .filter(Payloads::isMark)
                .map(Entry::node)
                .distinct()
                .toList();
    }
}
