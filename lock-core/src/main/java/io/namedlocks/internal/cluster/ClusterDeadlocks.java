package io.namedlocks.internal.cluster;

import io.namedlocks.internal.engine.Cycles;
import io.namedlocks.internal.engine.Deadlocks;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds cycles that span nodes. It does nothing unless a thread that holds names has been blocked for half a second.
 *
 * <p>Each round publishes this node's {@link BlockedThread}s, reads everybody's, and reads the records of the awaited names to
 * see who holds them now. A wait fails only if two rounds in a row show the same cycle, and only if it has the greatest
 * id in that cycle, so that every node picks the same member. One round runs at a time.
 */
final class ClusterDeadlocks {
    private static final String KEY_PREFIX = "w:";
    private static final long LONG_WAIT = Timing.millis(500);
    private static final long ROUND_EVERY = Timing.millis(250);
    private static final int MAX_NODES = 1000;

    /** Keeps a node's blocked threads within a payload's limit. */
    private static final int MAX_PAYLOAD = 1_000_000;

    private final Node node;
    private final Records records;
    private final Deadlocks local;

    private long lastRoundAt;
    private volatile @Nullable Session publishedUnder;

    /** The cycles that the last round found. */
    private CompletableFuture<Set<List<String>>> lastRound = CompletableFuture.completedFuture(Set.of());

    ClusterDeadlocks(Node node, Records records, Deadlocks local) {
        this.node = node;
        this.records = records;
        this.local = local;
        this.lastRoundAt = node.scheduler.nanoTime();
    }

    /** Called by one thread, outside the node's monitor. A round that an error has cut short may never end. */
    void tick(long now, Session session) {
        if (now - lastRoundAt >= (lastRound.isDone() ? ROUND_EVERY : 3 * node.timing.callTimeout())) {
            lastRoundAt = now;
            Set<List<String>> suspected =
                    lastRound.exceptionally(failure -> Set.of()).getNow(Set.of());
            lastRound = StoreCalls.start(() -> round(session, suspected));
        }
    }

    private CompletableFuture<Set<List<String>>> round(Session session, Set<List<String>> suspected) {
        Map<BlockedThread, ClusterTicket> mine = blockedThreads(session);
        String key = KEY_PREFIX + session.id;
        if (mine.isEmpty()) {
            return publishedUnder != session
                    ? CompletableFuture.completedFuture(Set.of())
                    : records.edit(new Edit(key, Edit.ANY_VERSION, List.of(session.id), List.of(), List.of()))
                            .thenApply(removed -> {
                                publishedUnder = null;
                                return Set.of();
                            });
        }
        publishedUnder = session;
        Entry entry = new Entry(session.id, session.id, 0, false, Entry.NEVER, BlockedThread.encode(mine.keySet()));
        return records.edit(new Edit(key, Edit.ANY_VERSION, List.of(), List.of(entry), List.of()))
                .thenCompose(published -> records.scan(KEY_PREFIX, "", MAX_NODES))
                .thenCompose(all -> {
                    List<BlockedThread> blocked = all.records().stream()
                            .flatMap(record -> record.entries().stream())
                            .flatMap(stored -> BlockedThread.decode(stored.payload()).stream())
                            .toList();
                    List<String> keys = blocked.stream()
                            .map(ClusterDeadlocks::keyOf)
                            .distinct()
                            .toList();
                    return records.read(keys)
                            .thenApply(queues -> failDeadlocked(mine, blocked, queues.records(), suspected));
                });
    }

    /** This node's threads that have long been blocked and hold something. */
    private Map<BlockedThread, ClusterTicket> blockedThreads(Session session) {
        Map<Thread, ClusterTicket> waits = new HashMap<>();
        for (Hold hold : local.waiters()) {
            Thread thread = hold.thread();
            if (thread != null && hold.age() >= LONG_WAIT && hold.awaited() instanceof ClusterTicket ticket) {
                waits.put(thread, ticket);
            }
        }
        Map<BlockedThread, ClusterTicket> blocked = new LinkedHashMap<>();
        if (waits.isEmpty()) {
            return blocked;
        }
        synchronized (node) {
            Map<ClusterTicket, List<String>> holds = new HashMap<>();
            for (ClusterQueue name : node.names.values()) {
                for (ClusterTicket holder : name.own.holders()) {
                    ClusterTicket wait = waits.get(holder.hold().thread());
                    if (wait != null && wait.queue != null && wait.queue.isBlocked(wait)) {
                        holds.computeIfAbsent(wait, first -> new ArrayList<>()).add(holder.id);
                    }
                }
            }
            int room = MAX_PAYLOAD;
            for (Map.Entry<ClusterTicket, List<String>> waiter : holds.entrySet()) {
                ClusterTicket wait = waiter.getKey();
                boolean hasEntry = wait.stage == ClusterTicket.Stage.QUEUED;
                String id = hasEntry ? wait.id : session.id + "-" + System.identityHashCode(wait);
                BlockedThread thread = new BlockedThread(Deadlocks.member(wait), id, hasEntry, waiter.getValue());
                room -= BlockedThread.encode(List.of(thread)).length();
                if (room > 0) {
                    blocked.put(thread, wait);
                }
            }
        }
        return blocked;
    }

    /** Fails this node's waits whose cycles were suspected in the round before, and returns the cycles found in this one. */
    private Set<List<String>> failDeadlocked(
            Map<BlockedThread, ClusterTicket> mine,
            List<BlockedThread> blocked,
            List<StoreRecord> queues,
            Set<List<String>> suspected) {
        Map<String, List<Entry>> byKey = new HashMap<>();
        queues.forEach(record -> byKey.put(record.key(), record.entries()));
        Map<String, BlockedThread> byHeldEntry = new HashMap<>();
        blocked.forEach(thread -> thread.holds().forEach(id -> byHeldEntry.put(id, thread)));
        Set<List<String>> found = new HashSet<>();
        mine.forEach((start, ticket) -> {
            Function<BlockedThread, List<Entry>> queueOf = thread -> byKey.getOrDefault(keyOf(thread), List.of());
            List<BlockedThread> cycle = Cycles.deadlock(
                    start,
                    thread -> holdersAgainst(thread, queueOf.apply(thread)).stream()
                            .flatMap(holder -> Stream.ofNullable(byHeldEntry.get(holder.id()))
                                    .filter(next -> next.id().compareTo(start.id()) <= 0)
                                    .map(next -> new Cycles.Blocker<>(next, Payloads.permitsOf(holder))))
                            .toList(),
                    thread -> Queues.permitsUpTo(queueOf.apply(thread), thread.id()));
            List<String> ids = cycle.stream().map(BlockedThread::id).toList();
            if (!ids.isEmpty()
                    && found.add(ids)
                    && suspected.contains(ids)
                    && ticket.hold().awaited() == ticket) {
                ticket.hold()
                        .fail(Messages.deadlock(
                                cycle.stream().map(BlockedThread::member).toList()));
            }
        });
        return found;
    }

    /** The holders that keep a wait from its turn; none if the record shows that the wait is over. */
    private static List<Entry> holdersAgainst(BlockedThread wait, List<Entry> queue) {
        List<Entry> holders = Queues.holders(queue);
        boolean waits = !wait.hasEntry()
                || queue.stream()
                        .skip(holders.size())
                        .anyMatch(entry -> entry.id().equals(wait.id()));
        return waits ? holders : List.of();
    }

    private static String keyOf(BlockedThread thread) {
        return Queues.keyOf(thread.member().waitsFor());
    }
}
