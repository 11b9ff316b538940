package io.namedlocks.internal.cluster;

import io.namedlocks.internal.engine.GrantRule;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Entry;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What follows from a name's record, which is its queue, by the {@link GrantRule}. */
final class Queues {
    /** Starts the key of each lock's record. */
    static final String KEY_PREFIX = "l:";

    private Queues() {}

    static String keyOf(String name) {
        return KEY_PREFIX + name;
    }

    static String nameOf(String key) {
        return key.substring(KEY_PREFIX.length());
    }

    /** The entries that the rule admits, if those that are {@code gone} are left out. */
    static List<Entry> front(List<Entry> queue, Predicate<Entry> gone) {
        List<Entry> front = new ArrayList<>(1);
        int heldPermits = GrantRule.UNLIMITED;
        for (Entry entry : queue) {
            if (!gone.test(entry)) {
                int permits = Payloads.permitsOf(entry);
                if (!GrantRule.admits(false, front.size(), heldPermits, permits)) {
                    break;
                }
                heldPermits = Math.min(heldPermits, permits);
                front.add(entry);
            }
        }
        return front;
    }

    /** Whether the rule would admit a new request at the tail. If there is room beside all entries, none of them waits. */
    static boolean admits(List<Entry> queue, int permits) {
        return GrantRule.admits(false, queue.size(), fewestPermits(queue), permits);
    }

    /** The fewest permits among the waiters up to the one with this id; among them all, if it is not there. */
    static int permitsUpTo(List<Entry> queue, String id) {
        int at = queue.stream().map(Entry::id).toList().indexOf(id);
        return fewestPermits(queue.stream()
                .limit(at < 0 ? queue.size() : at + 1)
                .skip(holders(queue).size())
                .filter(entry -> !Payloads.isMark(entry))
                .toList());
    }

    private static int fewestPermits(List<Entry> entries) {
        int fewest = GrantRule.UNLIMITED;
        for (Entry entry : entries) {
            fewest = Math.min(fewest, Payloads.permitsOf(entry));
        }
        return fewest;
    }

    /** The holders' entries: the front, unless that is a mark. */
    static List<Entry> holders(List<Entry> queue) {
        List<Entry> front = front(queue, entry -> false);
        front.removeIf(Payloads::isMark);
        return front;
    }

    /**
     * The nodes that may have a holder. A node passes a name on among its own requests without asking the store, so any
     * of its entries may hold if only entries of that same node are in the way.
     */
    static Set<String> possibleHolders(List<Entry> requests) {
        Set<String> nodes = new LinkedHashSet<>();
        for (Entry candidate : requests) {
            if (!nodes.contains(candidate.node())
                    && front(
                                    requests,
                                    other -> other.node().equals(candidate.node())
                                            && !other.id().equals(candidate.id()))
                            .contains(candidate)) {
                nodes.add(candidate.node());
            }
        }
        return nodes;
    }

    static QueueState stateOf(String name, List<Entry> queue) {
        int holders = holders(queue).size();
        return QueueState.of(
                name,
                IntStream.range(0, queue.size())
                        .filter(i -> !Payloads.isMark(queue.get(i)))
                        .mapToObj(i -> Payloads.info(name, queue.get(i), i < holders)));
    }
}
