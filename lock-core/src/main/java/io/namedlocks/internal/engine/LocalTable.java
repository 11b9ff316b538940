package io.namedlocks.internal.engine;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.engine.LockTable.Summary;
import io.namedlocks.internal.engine.NameQueue.Node;
import io.namedlocks.spi.QueueState;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one process. A name has one only while it is held or awaited.
 *
 * <p>Grants and losses are recorded under the queue's lock and announced afterwards. The holder of a free name draws its
 * token just after it has won its slot, and is not shown until then.
 */
public final class LocalTable implements LockTable {
    private final Slots slots = new Slots();

    @Override
    public Ticket newTicket(Hold hold, String name) {
        return new Node(hold, name);
    }

    @Override
    public Admission enqueue(Ticket ticket) {
        Node node = (Node) ticket;
        if (slots.takeAlone(node)) {
            NameQueue.grant(node);
            return Admission.GRANTED;
        }
        if (node.hold.steals()) {
            slots.with(node.name, queue -> queue.steal(node)).forEach(Ticket::announceLoss);
            return Admission.GRANTED;
        }
        boolean tries = node.hold.ifAvailable();
        Admission admission = slots.with(node.name, queue -> {
            if ((tries || queue.waiting() >= node.maxWaiters()) && !queue.admits(node)) {
                return Admission.SKIPPED;
            }
            return queue.add(node) ? Admission.GRANTED : Admission.QUEUED;
        });
        if (admission == Admission.SKIPPED && !tries) {
            node.announceRefusal();
            return Admission.QUEUED;
        }
        return admission;
    }

    @Override
    public @Nullable CompletableFuture<Void> remove(Ticket ticket) {
        Node node = (Node) ticket;
        if (slots.leaveAlone(node)) {
            return null;
        }
        List<Node> admitted = new ArrayList<>(1);
        try {
            slots.with(node.name, queue -> queue.remove(node, admitted));
        } finally {
            for (int i = 0; i < admitted.size(); i++) {
                Node next = admitted.get(i);
                try {
                    next.announceGrant();
                } catch (Error e) {
                    next.hold.cutShort(false);
                }
            }
        }
        return null;
    }

    @Override
    public List<? extends Ticket> holders(String name) {
        return slots.with(name, NameQueue::holders);
    }

    @Override
    public boolean isBlocked(Ticket ticket) {
        return slots.with(ticket.name, queue -> queue.contains((Node) ticket) && ticket.token() == 0);
    }

    @Override
    public int permitsUpTo(Ticket waiter) {
        return slots.with(waiter.name, queue -> queue.permitsUpTo((Node) waiter));
    }

    @Override
    public List<Ticket> tickets() {
        List<Ticket> tickets = new ArrayList<>();
        List<String> names = new ArrayList<>();
        slots.forEachName(names::add);
        names.forEach(name -> tickets.addAll(slots.with(name, NameQueue::all)));
        return tickets;
    }

    @Override
    public Summary summary(String name) {
        return slots.with(
                name,
                queue -> new Summary(queue.holders().stream().map(Ticket::info).toList(), queue.waiting()));
    }

    private QueueState stateOf(String name) {
        return slots.with(name, queue -> {
            List<Node> all = queue.all();
            int unshown = !all.isEmpty() && all.get(0).token() == 0 ? 1 : 0;
            return QueueState.of(name, all.stream().skip(unshown).map(Ticket::info));
        });
    }

    @Override
    public @Nullable LockStoreException storeFailure(Ticket ticket) {
        return null;
    }

    @Override
    public List<QueueState> page(String prefix, String after, int limit) {
        TreeSet<String> first = new TreeSet<>();
        slots.forEachName(name -> {
            if (name.startsWith(prefix)
                    && name.compareTo(after) > 0
                    && (first.size() < limit || name.compareTo(first.last()) < 0)) {
                first.add(name);
                if (first.size() > limit) {
                    first.pollLast();
                }
            }
        });
        return first.stream().map(this::stateOf).toList();
    }

    @Override
    public boolean evict(String name, long token) {
        return holders(name).stream().anyMatch(holder -> holder.token() == token && holder.hold.evict(holder));
    }

    @Override
    public void close() {}
}
