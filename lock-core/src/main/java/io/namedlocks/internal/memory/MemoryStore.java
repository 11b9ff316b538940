package io.namedlocks.internal.memory;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One registry's connection to a {@link MemoryServer}. */
final class MemoryStore implements LockStore {
    private record Opened(MemoryServer.Space space, Duration lease, WakeUps wakeUps) {}

    private final MemoryServer server;
    private volatile @Nullable Opened opened;

    MemoryStore(MemoryServer server) {
        this.server = server;
    }

    @Override
    public String name() {
        return "in-process";
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        opened = new Opened(server.space(namespace), lease, wakeUps);
    }

    private Opened opened() {
        return Objects.requireNonNull(opened, "The store has not been opened");
    }

    @Override
    public CompletableFuture<Duration> join(String node) {
        opened().space().join(node, opened().lease(), opened().wakeUps());
        return completedFuture(Duration.ZERO);
    }

    @Override
    public CompletableFuture<Renewal> renew(String node) {
        return completedFuture(opened().space().renew(node));
    }

    @Override
    public CompletableFuture<Void> leave(String node) {
        opened().space().leave(node);
        return completedFuture(null);
    }

    @Override
    public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
        List<Runnable> wakes = new ArrayList<>();
        WriteReply reply = opened().space().write(node, number, edits, wakes);
        wakes.forEach(Runnable::run);
        return completedFuture(reply);
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return completedFuture(opened().space().read(keys));
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return completedFuture(opened().space().scan(prefix, after, limit));
    }

    @Override
    public CompletableFuture<Boolean> sweep() {
        List<Runnable> wakes = new ArrayList<>();
        opened().space().sweep(wakes);
        wakes.forEach(Runnable::run);
        return completedFuture(false);
    }

    @Override
    public boolean deliversWakeUps() {
        return true;
    }

    @Override
    public void reconnect() {}

    @Override
    public void close() {}
}
