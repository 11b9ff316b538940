package io.namedlocks.internal.memory;

import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a store's server is to its clients, inside one JVM: several registries {@link #connect} to it and form a cluster.
 * Each call is atomic and answers at once. Wake-ups are delivered on the caller's thread, outside the server's lock.
 */
public final class MemoryServer {
    private final Scheduler clock;
    private final Map<String, Space> spaces = new ConcurrentHashMap<>();

    /** Takes the store's clock. */
    public MemoryServer(Scheduler clock) {
        this.clock = clock;
    }

    /** A store for one registry. */
    public LockStore connect() {
        return new MemoryStore(this);
    }

    Space space(String namespace) {
        return spaces.computeIfAbsent(namespace, unused -> new Space(clock));
    }

    /** One namespace. Methods that wake nodes add that work to a list, for the caller to run afterwards. */
    static final class Space {
        private final Scheduler clock;
        private final RecordMap records;
        private final Map<String, Node> nodes = new HashMap<>();

        private static final class Node {
            final LockStore.WakeUps wakeUps;
            final Duration lease;
            final Set<String> alerts = new LinkedHashSet<>();
            long expiresAt;
            long lastWrite;

            Node(LockStore.WakeUps wakeUps, Duration lease) {
                this.wakeUps = wakeUps;
                this.lease = lease;
            }
        }

        Space(Scheduler clock) {
            this.clock = clock;
            this.records = new RecordMap(clock.currentTimeMillis());
        }

        synchronized void join(String id, Duration lease, LockStore.WakeUps wakeUps) {
            Node node = nodes.computeIfAbsent(id, unused -> new Node(wakeUps, lease));
            node.expiresAt = clock.currentTimeMillis() + lease.toMillis();
        }

        synchronized Renewal renew(String id) {
            long now = clock.currentTimeMillis();
            Node node = nodes.get(id);
            if (node == null || node.expiresAt <= now) {
                nodes.remove(id);
                return new Renewal(false, true, List.of());
            }
            node.expiresAt = now + node.lease.toMillis();
            List<String> alerts = List.copyOf(node.alerts);
            node.alerts.clear();
            boolean due =
                    nodes.values().stream().anyMatch(other -> other.expiresAt <= now) || records.anyEntry(this::isDue);
            return new Renewal(true, due, alerts);
        }

        synchronized void leave(String id) {
            nodes.remove(id);
        }

        synchronized WriteReply write(String id, long number, List<Edit> edits, List<Runnable> wakes) {
            Node node = nodes.get(id);
            if (node == null || node.expiresAt <= clock.currentTimeMillis()) {
                return WriteReply.refused(WriteReply.Status.NO_LEASE);
            }
            if (number <= node.lastWrite) {
                return WriteReply.refused(WriteReply.Status.OLD_NUMBER);
            }
            node.lastWrite = number;
            return new WriteReply(
                    WriteReply.Status.TAKEN,
                    edits.stream().map(edit -> apply(edit, id, wakes)).toList());
        }

        synchronized ReadReply read(List<String> keys) {
            return new ReadReply(
                    clock.currentTimeMillis(), keys.stream().map(records::get).toList());
        }

        synchronized ReadReply scan(String prefix, String after, int limit) {
            return new ReadReply(clock.currentTimeMillis(), records.scan(prefix, after, limit));
        }

        synchronized void sweep(List<Runnable> wakes) {
            nodes.values().removeIf(node -> node.expiresAt <= clock.currentTimeMillis());
            records.removalsOf(this::isDue).forEach(edit -> apply(edit, Entry.NO_NODE, wakes));
        }

        private boolean isDue(Entry entry) {
            return entry.hasExpired(clock.currentTimeMillis())
                    || !(entry.node().equals(Entry.NO_NODE) || nodes.containsKey(entry.node()));
        }

        private WriteReply.Result apply(Edit edit, String writer, List<Runnable> wakes) {
            WriteReply.Result result = records.apply(edit);
            if (result.outcome() != WriteReply.Outcome.APPLIED) {
                return result;
            }
            Set<String> woken = new LinkedHashSet<>(edit.alerts());
            List<Entry> entries =
                    edit.removals().isEmpty() ? List.of() : result.record().entries();
            entries.stream().limit(1).forEach(first -> woken.add(first.node()));
            entries.stream().takeWhile(Entry::together).forEach(entry -> woken.add(entry.node()));
            for (String id : woken) {
                Node node = nodes.get(id);
                if (node != null && edit.alerts().contains(id)) {
                    node.alerts.add(edit.key());
                }
                if (node != null && !id.equals(writer)) {
                    wakes.add(() -> node.wakeUps.wake(edit.key(), result.record()));
                }
            }
            return result;
        }
    }
}
