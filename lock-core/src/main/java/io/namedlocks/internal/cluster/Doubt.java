package io.namedlocks.internal.cluster;

import io.namedlocks.store.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request that is about to be skipped or refused, though the entries in its way may be lazy releases that are yet to be written.
 * Their nodes are alerted. Each then either removes its entries, or rewrites them to say that their release will be confirmed.
 *
 * <p>Only the entries of the first record that the request saw are in doubt. A later one belongs to a request that was made or
 * held after this one began, so it is a true reason to turn this one away.
 *
 * @param entryIds the lazy entries
 * @param nodes the nodes that have them
 */
record Doubt(ClusterTicket ticket, Set<String> entryIds, List<String> nodes, long since) {

    /** Null if the record leaves no doubt. */
    static @Nullable Doubt of(ClusterTicket ticket, List<Entry> queue, Node node) {
        String self = node.session == null ? "" : node.session.id;
        List<Entry> lazy = new ArrayList<>(queue);
        lazy.removeIf(entry -> !Payloads.isLazy(entry) || entry.node().equals(self) || node.releases.isSilent(entry));
        if (lazy.isEmpty()) {
            return null;
        }
        // Along with a lazy release, a node may have yet to write those that it passed on to its own waiters.
        Set<String> nodes = Queues.possibleHolders(queue);
        nodes.retainAll(lazy.stream().map(Entry::node).collect(Collectors.toSet()));
        List<Entry> certain =
                queue.stream().filter(entry -> !nodes.contains(entry.node())).toList();
        if (nodes.isEmpty() || (ticket.isTry() && !Queues.admits(certain, ticket.permits()))) {
            return null;
        }
        return new Doubt(
                ticket,
                lazy.stream()
                        .filter(entry -> nodes.contains(entry.node()))
                        .map(Entry::id)
                        .collect(Collectors.toSet()),
                List.copyOf(nodes),
                node.scheduler.nanoTime());
    }

    /** A node that does not answer is frozen or cut off. Its entries count as held, as they do for waiters. */
    boolean isSettledBy(List<Entry> queue, Node node) {
        if (node.scheduler.nanoTime() - since >= node.timing.callTimeout()) {
            node.releases.noAnswerFor(entryIds, since + node.timing.lease());
            return true;
        }
        return queue.stream().noneMatch(entry -> Payloads.isLazy(entry) && entryIds.contains(entry.id()));
    }
}
