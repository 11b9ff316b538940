package io.namedlocks.contract;

import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A store that passes each call to another, through {@link #call}. */
public abstract class ForwardingStore implements LockStore {
    private final LockStore store;

    protected ForwardingStore(LockStore store) {
        this.store = store;
    }

    /** Makes, or does not make, the call of the method with this name. */
    protected abstract <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call);

    /** Delivers, or does not deliver, a wake-up. */
    protected abstract void wake(Runnable delivery);

    @Override
    public String name() {
        return store.name();
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        store.open(namespace, lease, timeout, (key, record) -> wake(() -> wakeUps.wake(key, record)));
    }

    @Override
    public CompletableFuture<Duration> join(String node) {
        return call("join", () -> store.join(node));
    }

    @Override
    public CompletableFuture<Renewal> renew(String node) {
        return call("renew", () -> store.renew(node));
    }

    @Override
    public CompletableFuture<Void> leave(String node) {
        return call("leave", () -> store.leave(node));
    }

    @Override
    public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
        return call("write", () -> store.write(node, number, edits));
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return call("read", () -> store.read(keys));
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return call("scan", () -> store.scan(prefix, after, limit));
    }

    @Override
    public CompletableFuture<Boolean> sweep() {
        return call("sweep", store::sweep);
    }

    @Override
    public boolean deliversWakeUps() {
        return store.deliversWakeUps();
    }

    @Override
    public boolean pipelinesWrites() {
        return store.pipelinesWrites();
    }

    @Override
    public boolean isFirstStart() {
        return store.isFirstStart();
    }

    @Override
    public void reconnectLease() {
        store.reconnectLease();
    }

    @Override
    public void reconnect() {
        store.reconnect();
    }

    @Override
    public void close() {
        store.close();
    }
}
