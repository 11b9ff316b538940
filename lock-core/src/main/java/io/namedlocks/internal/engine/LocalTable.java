package io.namedlocks.internal.engine;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.NameQueue.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one process. A name is in the map only while it is held or awaited.
 *
 * <p>A queue is read and changed only inside the map's {@code compute} for its name, which is its lock. Grants and
 * losses are recorded there and announced afterwards. A free name is won by a bare {@code putIfAbsent}; its holder draws
 * its token just after, and is not shown until then.
 */
public final class LocalTable implements LockTable {
    private final ConcurrentHashMap<String, NameQueue> queues = new ConcurrentHashMap<>(256);

    @Override
    public Ticket newTicket(Hold hold, String name) {
        return new Node(hold, name);
    }

    @Override
    public Admission enqueue(Ticket ticket) {
        Node node = (Node) ticket;
        if (queues.putIfAbsent(node.name, new NameQueue(node)) == null) {
            NameQueue.grant(node);
            return Admission.GRANTED;
        }
        if (node.hold.steals()) {
            with(node.name, queue -> queue.steal(node)).forEach(Ticket::announceLoss);
            return Admission.GRANTED;
        }
        return with(node.name, queue -> {
            if (node.hold.ifAvailable() && !queue.admits(node.mode())) {
                return Admission.SKIPPED;
            }
            return queue.add(node) ? Admission.GRANTED : Admission.QUEUED;
        });
    }

    @Override
    public @Nullable CompletableFuture<Void> remove(Ticket ticket) {
        Removal removal = new Removal((Node) ticket);
        queues.computeIfPresent(ticket.name, removal);
        List<Node> admitted = removal.admitted;
        for (int i = 0; i < admitted.size(); i++) {
            admitted.get(i).announceGrant();
        }
        return null;
    }

    @Override
    public List<? extends Ticket> holders(String name) {
        return with(name, NameQueue::holders);
    }

    @Override
    public boolean isBlocked(Ticket ticket) {
        return with(ticket.name, queue -> queue.contains((Node) ticket) && ticket.token() == 0);
    }

    @Override
    public List<Ticket> tickets() {
        List<Ticket> tickets = new ArrayList<>();
        queues.keySet().forEach(name -> tickets.addAll(with(name, NameQueue::all)));
        return tickets;
    }

    @Override
    public Summary summary(String name) {
        return with(
                name,
                queue -> new Summary(queue.holders().stream().map(Ticket::info).toList(), queue.waiting()));
    }

    private NameState stateOf(String name) {
        return with(name, queue -> {
            List<Node> all = queue.all();
            int unshown = !all.isEmpty() && all.get(0).token() == 0 ? 1 : 0;
            return NameState.of(name, all.stream().skip(unshown).map(Ticket::info));
        });
    }

    @Override
    public @Nullable LockStoreException storeFailure(Ticket ticket) {
        return null;
    }

    @Override
    public List<NameState> page(String prefix, String after, int limit) {
        TreeSet<String> first = new TreeSet<>();
        for (String name : queues.keySet()) {
            if (name.startsWith(prefix)
                    && name.compareTo(after) > 0
                    && (first.size() < limit || name.compareTo(first.last()) < 0)) {
                first.add(name);
                if (first.size() > limit) {
                    first.pollLast();
                }
            }
        }
        return first.stream().map(this::stateOf).toList();
    }

    @Override
    public boolean evict(String name, long token) {
        return holders(name).stream().anyMatch(holder -> holder.token() == token && holder.hold.evict(holder));
    }

    @Override
    public void close() {}

    /** Applies an action to a name's queue under its lock, and leaves no empty queue behind. */
    private <T> T with(String name, Function<NameQueue, T> action) {
        List<T> result = new ArrayList<>(1);
        queues.compute(name, (key, present) -> {
            NameQueue queue = present == null ? new NameQueue() : present;
            result.add(action.apply(queue));
            return queue.isEmpty() ? null : queue;
        });
        return result.get(0);
    }

    /** What {@link #with} would do for a removal, in one small allocation, since every release comes here. */
    private static final class Removal implements BiFunction<String, NameQueue, @Nullable NameQueue> {
        private final Node node;
        private List<Node> admitted = List.of();

        Removal(Node node) {
            this.node = node;
        }

        @Override
        public @Nullable NameQueue apply(String name, NameQueue queue) {
            if (queue.contains(node)) {
                admitted = queue.remove(node);
            }
            return queue.isEmpty() ? null : queue;
        }
    }
}
