package io.namedlocks.internal.cluster;

import io.namedlocks.LockInfo;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Pages;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.engine.Ticket;
import io.namedlocks.spi.QueueState;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Reads the whole cluster's queues, and evicts a holder on any node. Blocks for the store's answers. */
record Inspection(Node node, Records records) {

    private static final long EVICTION_POLL = Timing.millis(20);

    /** First lets this node's lingering changes be written, so that a caller sees its own requests and releases. */
    private void flush() {
        await(node.calls.limited(node.scheduler, () -> node.compute(node.writer::barrier)));
    }

    List<QueueState> page(String prefix, String after, int limit) {
        flush();
        return Pages.collect(
                after,
                limit,
                Pages.MAX_SCAN,
                (cursor, wanted) -> scan(prefix, cursor, wanted),
                QueueState::name,
                state -> true);
    }

    private List<QueueState> scan(String prefix, String after, int limit) {
        return await(records.scan(Queues.keyOf(prefix), after.isEmpty() ? "" : Queues.keyOf(after), limit))
                .records()
                .stream()
                .map(record -> withUnsent(Queues.stateOf(Queues.nameOf(record.key()), record.entries())))
                .toList();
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
     * and loses its lease instead. The mark needs no version: if the holder has gone, its node just removes the mark.
     */
    boolean evict(String name, long token) {
        flush();
        String key = Queues.keyOf(name);
        Entry holder = Queues.holders(read(key)).stream()
                .filter(entry -> entry.stamp() == token)
                .findAny()
                .orElse(null);
        if (holder == null) {
            return false;
        }
        Entry mark = Payloads.mark("m" + holder.id(), holder.node(), holder.id());
        List<Entry> queue = Futures.await(
                        records.edit(new Edit(key, Edit.ANY_VERSION, List.of(), List.of(mark), List.of(holder.node()))),
                        records.lastLimit())
                .record()
                .entries();
        boolean evicted = has(queue, holder);
        for (long start = System.nanoTime();
                has(queue, mark) && System.nanoTime() - start < node.timing.callTimeout(); ) {
            LockSupport.parkNanos(EVICTION_POLL);
            queue = read(key);
        }
        return evicted;
    }

    private List<Entry> read(String key) {
        return await(records.read(List.of(key))).records().get(0).entries();
    }

    private <T> T await(CompletableFuture<T> answer) {
        return Futures.await(answer, 3 * node.timing.callTimeout());
    }

    private static boolean has(List<Entry> queue, Entry wanted) {
        return queue.stream().anyMatch(entry -> entry.id().equals(wanted.id()));
    }
}
