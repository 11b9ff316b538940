package io.namedlocks.internal.cluster;

import io.namedlocks.LockInfo;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Reads the whole cluster's queues, and evicts a holder on any node. Blocks for the store's answers. */
final class Inspection {
    private static final int MAX_SCAN = 1000;
    private static final long EVICTION_POLL = Timing.millis(20);

    private final Node node;
    private final Records records;

    Inspection(Node node, Records records) {
        this.node = node;
        this.records = records;
    }

    /** First lets this node's lingering changes be written, so that a caller sees its own requests and releases. */
    private void flush() {
        Futures.await(node.calls.limited(node.scheduler, () -> node.compute(node.writer::barrier)));
    }

    List<QueueState> page(String prefix, String after, int limit) {
        flush();
        List<QueueState> states = new ArrayList<>();
        String cursor = after.isEmpty() ? "" : Queues.keyOf(after);
        while (states.size() < limit) {
            int wanted = Math.min(MAX_SCAN, limit - states.size());
            List<StoreRecord> found = Futures.await(records.scan(Queues.keyOf(prefix), cursor, wanted))
                    .records();
            for (StoreRecord record : found) {
                cursor = record.key();
                states.add(withUnsent(Queues.stateOf(Queues.nameOf(cursor), record.entries())));
            }
            if (found.size() < wanted) {
                break;
            }
        }
        return states;
    }

    /** Adds the waiters for which the record had no room. Those of other nodes can't be seen. */
    private QueueState withUnsent(QueueState stored) {
        synchronized (node) {
            ClusterQueue name = node.names.get(stored.name());
            if (name == null || name.own.unsent().isEmpty()) {
                return stored;
            }
            Stream<LockInfo> unsent =
                    name.own.unsent().stream().filter(name::isBlocked).map(Ticket::info);
            return new QueueState(
                    stored.name(),
                    stored.held(),
                    Stream.concat(stored.pending().stream(), unsent).toList());
        }
    }

    /**
     * Marks the holder's entry, then waits a short while for its node to act. A node that does not is frozen or cut off,
     * and loses its lease instead.
     */
    boolean evict(String name, long token) {
        flush();
        String key = Queues.keyOf(name);
        boolean marked = false;
        long start = System.nanoTime();
        while (true) {
            StoreRecord record =
                    Futures.await(records.read(List.of(key))).records().get(0);
            Entry holder = Queues.holders(record.entries()).stream()
                    .filter(entry -> entry.stamp() == token)
                    .findAny()
                    .orElse(null);
            if (holder == null) {
                return marked;
            }
            if (System.nanoTime() - start > node.timing.callTimeout()) {
                if (marked) {
                    return true;
                }
                throw node.calls.problem(
                        "kept changing lock " + LockNames.quote(name) + " while its holder was being marked", null);
            }
            Entry mark = Payloads.mark("m" + holder.id(), holder.node(), holder.id());
            Edit edit = new Edit(key, record.version(), List.of(), List.of(mark), List.of(holder.node()));
            StoreRecord after = Futures.await(records.edit(edit)).record();
            if (after.entries().stream().anyMatch(entry -> entry.id().equals(mark.id()))) {
                marked = true;
                LockSupport.parkNanos(EVICTION_POLL);
            }
        }
    }
}
