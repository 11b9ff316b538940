package io.namedlocks.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.Renewal;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;

/** An open store with a node id and its write numbers: what the engine is to a store, but blocking. */
public final class StoreNode implements AutoCloseable {
    /** One wake-up. */
    public record Wake(String key, @Nullable StoreRecord record) {}

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** The store. */
    public final LockStore store;
    /** The wake-ups so far. */
    public final List<Wake> wakes = new CopyOnWriteArrayList<>();

    private final AtomicLong numbers = new AtomicLong();
    private volatile String id = "";

    /** Opens the store, without joining. */
    public StoreNode(LockStore store, String namespace, Duration lease) {
        this.store = store;
        store.open(namespace, lease, Duration.ofSeconds(10), (key, record) -> wakes.add(new Wake(key, record)));
    }

    /** Waits for an answer. */
    public static <T> T get(CompletableFuture<T> future) {
        return future.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** Waits for a condition. */
    public static ConditionFactory soon() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE);
    }

    /** An edit that puts entries. */
    public static Edit put(String key, Entry... entries) {
        return new Edit(key, Edit.ANY_VERSION, List.of(), List.of(entries), List.of());
    }

    /** An edit that removes entries. */
    public static Edit remove(String key, String... ids) {
        return new Edit(key, Edit.ANY_VERSION, List.of(ids), List.of(), List.of());
    }

    /** An entry that outlives every lease. */
    public static Entry nodeless(String id, long expiresAt) {
        return new Entry(id, Entry.NO_NODE, 0, false, expiresAt, "p");
    }

    /** The ids of a record's entries. */
    public static List<String> ids(StoreRecord record) {
        return record.entries().stream().map(Entry::id).toList();
    }

    /** The id of the last join. */
    public String id() {
        return id;
    }

    /** Joins under a new id, and returns the pause that the store asks for. */
    public Duration join() {
        id = UUID.randomUUID().toString();
        numbers.set(0);
        return get(store.join(id));
    }

    /** Renews the lease. */
    public Renewal renew() {
        return get(store.renew(id));
    }

    /** An entry of this node. */
    public Entry entry(String entryId) {
        return new Entry(entryId, id, 0, false, Entry.NEVER, "p");
    }

    /** An entry of this node that goes together with its neighbours. */
    public Entry together(String entryId) {
        return new Entry(entryId, id, 0, true, Entry.NEVER, "p");
    }

    /** Sends a write under the next number. */
    public CompletableFuture<WriteReply> send(Edit... edits) {
        return store.write(id, numbers.incrementAndGet(), List.of(edits));
    }

    /** Makes a write under the next number. */
    public WriteReply write(Edit... edits) {
        return get(send(edits));
    }

    /** Makes one edit, again for as long as its key is busy. */
    public WriteReply.Result edit(Edit edit) {
        while (true) {
            WriteReply reply = write(edit);
            assertThat(reply.status()).isEqualTo(WriteReply.Status.TAKEN);
            WriteReply.Result result = reply.results().get(0);
            if (result.outcome() != WriteReply.Outcome.BUSY) {
                return result;
            }
        }
    }

    /** Makes one edit that must be applied. */
    public StoreRecord apply(Edit edit) {
        WriteReply.Result result = edit(edit);
        assertThat(result.outcome()).isEqualTo(WriteReply.Outcome.APPLIED);
        return result.record();
    }

    /** Reads one record. */
    public StoreRecord read(String key) {
        return get(store.read(List.of(key))).records().get(0);
    }

    /** The keys of one page. */
    public List<String> scanKeys(String prefix, String after, int limit) {
        return get(store.scan(prefix, after, limit)).records().stream()
                .map(StoreRecord::key)
                .toList();
    }

    /** The store's clock. */
    public long now() {
        return get(store.read(List.of("clock"))).now();
    }

    /** Sweeps until the store has no more to remove. */
    public void sweep() {
        soon().until(() -> !get(store.sweep()));
    }

    @Override
    public void close() {
        store.close();
    }
}
