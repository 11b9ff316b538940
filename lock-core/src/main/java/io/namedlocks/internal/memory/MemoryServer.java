package io.namedlocks.internal.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a store's server is to its clients, inside one JVM: several registries {@link #connect} to it and form a cluster. */
public final class MemoryServer {
    /** One namespace, whose monitor makes each call atomic. */
    private record Namespace(RecordMap records, Map<String, NodeLease> leases) {}

    /** What the server keeps of a node. */
    private static final class NodeLease {
        final LockStore.WakeUps wakeUps;
        final long length;
        final Set<String> alerts = new LinkedHashSet<>();
        long expiresAt;
        long lastWrite;

        NodeLease(LockStore.WakeUps wakeUps, long length) {
            this.wakeUps = wakeUps;
            this.length = length;
        }
    }

    private final Scheduler clock;
    private final Map<String, Namespace> namespaces = new ConcurrentHashMap<>();

    /** Takes the store's clock. */
    public MemoryServer(Scheduler clock) {
        this.clock = clock;
    }

    /** A store for one registry. */
    public LockStore connect() {
        return connect("in-process", () -> false);
    }

    /** A store with this name. While it is cut off, its calls are refused and its wake-ups are dropped. */
    public LockStore connect(String name, BooleanSupplier cutOff) {
        return new Connection(name, cutOff);
    }

    /** What a store that is cut off answers. */
    public static LockStoreException refusal() {
        return new LockStoreException("The test lock store can't be reached");
    }

    private long now() {
        return clock.currentTimeMillis();
    }

    /** One registry's connection. Each call answers at once, and delivers wake-ups on its own thread. */
    private final class Connection implements LockStore {
        private final String name;
        private final BooleanSupplier cutOff;
        private @Nullable Namespace namespace;
        private Duration length = Duration.ZERO;
        private WakeUps wakeUps = (key, record) -> {};

        Connection(String name, BooleanSupplier cutOff) {
            this.name = name;
            this.cutOff = cutOff;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
            this.namespace = namespaces.computeIfAbsent(
                    namespace, unused -> new Namespace(new RecordMap(now()), new HashMap<>()));
            this.length = lease;
            this.wakeUps = (key, record) -> {
                if (deliversWakeUps()) {
                    wakeUps.wake(key, record);
                }
            };
        }

        /** Makes a call under the namespace's monitor, and then delivers the wake-ups that it has added to the list. */
        private <T> CompletableFuture<T> atomically(BiFunction<Namespace, List<Runnable>, T> call) {
            if (cutOff.getAsBoolean()) {
                return CompletableFuture.failedFuture(refusal());
            }
            Namespace space = Objects.requireNonNull(namespace, "The store has not been opened");
            List<Runnable> wakes = new ArrayList<>();
            T answer;
            synchronized (space) {
                answer = call.apply(space, wakes);
            }
            wakes.forEach(Runnable::run);
            return completedFuture(answer);
        }

        @Override
        public CompletableFuture<Duration> join(String node) {
            return atomically((space, wakes) -> {
                NodeLease lease =
                        space.leases().computeIfAbsent(node, unused -> new NodeLease(wakeUps, length.toMillis()));
                lease.expiresAt = now() + lease.length;
                return Duration.ZERO;
            });
        }

        @Override
        public CompletableFuture<Renewal> renew(String node) {
            return atomically((space, wakes) -> {
                long now = now();
                NodeLease lease = space.leases().get(node);
                if (lease == null || lease.expiresAt <= now) {
                    space.leases().remove(node);
                    return new Renewal(false, true, List.of());
                }
                lease.expiresAt = now + lease.length;
                List<String> alerts = List.copyOf(lease.alerts);
                lease.alerts.clear();
                boolean due = space.leases().values().stream().anyMatch(other -> other.expiresAt <= now)
                        || space.records()
                                .removalsOf(entry -> isDue(space, entry))
                                .findAny()
                                .isPresent();
                return new Renewal(true, due, alerts);
            });
        }

        @Override
        public CompletableFuture<Void> leave(String node) {
            return atomically((space, wakes) -> space.leases().keySet().remove(node))
                    .thenAccept(left -> {});
        }

        @Override
        public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
            return atomically((space, wakes) -> {
                NodeLease lease = space.leases().get(node);
                if (lease == null || lease.expiresAt <= now()) {
                    return WriteReply.refused(WriteReply.Status.NO_LEASE);
                } else if (number <= lease.lastWrite) {
                    return WriteReply.refused(WriteReply.Status.OLD_NUMBER);
                }
                lease.lastWrite = number;
                return new WriteReply(
                        WriteReply.Status.TAKEN,
                        edits.stream()
                                .map(edit -> apply(space, edit, node, wakes))
                                .toList());
            });
        }

        @Override
        public CompletableFuture<ReadReply> read(List<String> keys) {
            return atomically((space, wakes) ->
                    new ReadReply(now(), keys.stream().map(space.records()::get).toList()));
        }

        @Override
        public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
            return atomically(
                    (space, wakes) -> new ReadReply(now(), space.records().scan(prefix, after, limit)));
        }

        @Override
        public CompletableFuture<Boolean> sweep() {
            return atomically((space, wakes) -> {
                space.leases().values().removeIf(lease -> lease.expiresAt <= now());
                space.records()
                        .removalsOf(entry -> isDue(space, entry))
                        .toList()
                        .forEach(edit -> apply(space, edit, Entry.NO_NODE, wakes));
                return false;
            });
        }

        private boolean isDue(Namespace space, Entry entry) {
            return entry.hasExpired(now())
                    || !(entry.node().equals(Entry.NO_NODE) || space.leases().containsKey(entry.node()));
        }

        private static WriteReply.Result apply(Namespace space, Edit edit, String writer, List<Runnable> wakes) {
            WriteReply.Result result = space.records().apply(edit);
            if (result.outcome() != WriteReply.Outcome.APPLIED) {
                return result;
            }
            Set<String> woken = new LinkedHashSet<>(edit.alerts());
            List<Entry> entries =
                    edit.removals().isEmpty() ? List.of() : result.record().entries();
            entries.stream().limit(1).forEach(first -> woken.add(first.node()));
            entries.stream().takeWhile(Entry::together).forEach(entry -> woken.add(entry.node()));
            for (String node : woken) {
                NodeLease lease = space.leases().get(node);
                if (lease != null && edit.alerts().contains(node)) {
                    lease.alerts.add(edit.key());
                }
                if (lease != null && !node.equals(writer)) {
                    wakes.add(() -> lease.wakeUps.wake(edit.key(), result.record()));
                }
            }
            return result;
        }

        @Override
        public boolean deliversWakeUps() {
            return !cutOff.getAsBoolean();
        }

        @Override
        public void close() {}
    }
}
