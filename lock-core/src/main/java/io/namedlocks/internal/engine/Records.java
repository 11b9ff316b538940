package io.namedlocks.internal.engine;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.WriteReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A registry's records outside the lock queues, on its store or in the heap. A key starts with a letter and a colon that
 * tell its kind; {@code l:} and {@code w:} belong to the engine.
 *
 * <p>Each future ends within a bounded time, with {@link LockStoreException} if the store does not answer. It may
 * complete on an I/O thread, so user code must not be chained to it directly.
 */
public interface Records {
    /** As the node of an entry in an edit: the entry ends with the lease under which it is written. */
    String THIS_NODE = "this-node";

    /** As {@link LockStore#read}. */
    CompletableFuture<ReadReply> read(List<String> keys);

    /** As {@link LockStore#scan}. */
    CompletableFuture<ReadReply> scan(String prefix, String after, int limit);

    /**
     * Makes an edit; the outcome is applied or refused. An edit in doubt is sent again, so a refusal may be due to an
     * earlier copy of the same edit: look for its entries' ids in the record. After a failure the edit may have been made.
     * One that is cancelled is not sent again.
     */
    CompletableFuture<WriteReply.Result> edit(Edit edit);

    /** The nanoseconds after which a call has surely ended, unless an {@link Error} has cut its future short. */
    long lastLimit();

    /** Ends the background work, once the registry has shut down. */
    void close();
}
