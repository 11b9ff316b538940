package io.namedlocks.test;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One node's way to the store. While it is cut, calls are refused and wake-ups are dropped. */
record Link(LockStore store, BooleanSupplier cut) implements LockStore {
    static LockStoreException refusal() {
        return new LockStoreException("The test lock store can't be reached", null);
    }

    private <T> CompletableFuture<T> unlessCut(Supplier<CompletableFuture<T>> call) {
        return cut.getAsBoolean() ? CompletableFuture.failedFuture(refusal()) : call.get();
    }

    @Override
    public String name() {
        return "test";
    }

    @Override
    public void open(String namespace, Duration lease, Duration timeout, WakeUps wakeUps) {
        store.open(namespace, lease, timeout, (key, record) -> {
            if (deliversWakeUps()) {
                wakeUps.wake(key, record);
            }
        });
    }

    @Override
    public CompletableFuture<Duration> join(String node) {
        return unlessCut(() -> store.join(node));
    }

    @Override
    public CompletableFuture<Renewal> renew(String node) {
        return unlessCut(() -> store.renew(node));
    }

    @Override
    public CompletableFuture<Void> leave(String node) {
        return unlessCut(() -> store.leave(node));
    }

    @Override
    public CompletableFuture<WriteReply> write(String node, long number, List<Edit> edits) {
        return unlessCut(() -> store.write(node, number, edits));
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return unlessCut(() -> store.read(keys));
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return unlessCut(() -> store.scan(prefix, after, limit));
    }

    @Override
    public CompletableFuture<Boolean> sweep() {
        return unlessCut(store::sweep);
    }

    @Override
    public boolean deliversWakeUps() {
        return !cut.getAsBoolean();
    }

    @Override
    public void close() {}
}
