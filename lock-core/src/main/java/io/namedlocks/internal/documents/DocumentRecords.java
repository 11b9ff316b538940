package io.namedlocks.internal.documents;

import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockPage;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.internal.documents.DocumentState.UnknownFormatException;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.spi.LockNames;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The documents' records. Each wait for the store is bounded and ignores interrupts, so that an edit is never abandoned
 * half-way and an interrupted thread can still unlock.
 */
final class DocumentRecords {
    /** The pause before the store is tried again in the background. */
    static final long RETRY = TimeUnit.MILLISECONDS.toNanos(250);

    private static final String KEY_PREFIX = "d:";
    private static final LockHolder UNKNOWN = LockHolder.user("(unknown format)");

    final KnownLocks known;
    private final Engine engine;
    private final Records records;
    private volatile boolean closed;

    DocumentRecords(Engine engine, Records records) {
        this.engine = engine;
        this.records = records;
        this.known = new KnownLocks(engine.scheduler());
    }

    /** Whether a failure means that the store can't be reached. */
    static boolean isOutage(RuntimeException failure) {
        return failure instanceof LockStoreException && !(failure instanceof UnknownFormatException);
    }

    /** Throws unless the store answers. */
    void probe(String id) {
        await(id, records.read(List.of(KEY_PREFIX + id)));
    }

    DocumentState read(String id) {
        ReadReply reply = await(id, records.read(List.of(KEY_PREFIX + id)));
        DocumentState state = DocumentState.of(id, reply.records().get(0), reply.now());
        known.note(state);
        return state;
    }

    /**
     * Edits a record that is still as it was read, and returns whether the edit was made. False may also mean that an
     * earlier copy of an edit without puts was made, or one whose puts are gone again. After a failure it is in doubt.
     */
    boolean swap(DocumentState read, List<String> removals, List<DocumentEntry> puts) {
        List<Entry> entries =
                puts.stream().map(entry -> entry.toEntry(read.now())).toList();
        Edit edit = new Edit(KEY_PREFIX + read.id(), read.version(), removals, entries, List.of());
        WriteReply.Result result = await(read.id(), records.edit(edit));
        DocumentState after = DocumentState.of(read.id(), result.record(), read.now());
        known.note(after);
        return result.outcome() == WriteReply.Outcome.APPLIED
                || puts.stream()
                        .anyMatch(put ->
                                after.entries().contains(put) && !read.entries().contains(put));
    }

    /** Removes entries, in the background for as long as that fails. The future ends normally with the first attempt. */
    CompletableFuture<Void> remove(String id, List<String> entryIds) {
        known.removed(id, entryIds);
        return insist(id, entryIds, record -> {});
    }

    /** Runs a task once the store answers, if an edit that was in doubt turns out to have put this entry. */
    void ifItLanded(String id, DocumentEntry put, Runnable task) {
        // An edit, because its answer rules out that an earlier one lands later. That of a read would not.
        var unused = insist(id, List.of("none"), record -> {
            if (record.entries().stream().anyMatch(entry -> entry.id().equals(put.id()))) {
                engine.execute(task);
            }
        });
    }

    private CompletableFuture<Void> insist(String id, List<String> removals, Consumer<StoreRecord> answered) {
        return records.edit(new Edit(KEY_PREFIX + id, Edit.ANY_VERSION, removals, List.of(), List.of()))
                .handle((result, failure) -> {
                    if (failure == null) {
                        answered.accept(result.record());
                    } else if (!closed) {
                        var unused = engine.scheduler()
                                .schedule(
                                        () -> {
                                            var unusedRetry = insist(id, removals, answered);
                                        },
                                        RETRY);
                    }
                    return null;
                });
    }

    DocumentLockPage page(String prefix, String after, int limit) {
        ReadReply reply = await(
                prefix + '*', records.scan(KEY_PREFIX + prefix, after.isEmpty() ? "" : KEY_PREFIX + after, limit + 1));
        List<StoreRecord> found = reply.records();
        List<DocumentLock> locks = found.stream()
                .limit(limit)
                .flatMap(record -> listed(record, reply.now()).stream())
                .toList();
        return new DocumentLockPage(
                locks, found.size() > limit ? Optional.of(idOf(found.get(limit - 1))) : Optional.empty());
    }

    /** One record that can't be read must not hide the others, nor pass for a free document. */
    private static Optional<DocumentLock> listed(StoreRecord record, long now) {
        try {
            return DocumentState.of(idOf(record), record, now).lock();
        } catch (UnknownFormatException e) {
            return Optional.of(
                    new DocumentLock(idOf(record), List.of(UNKNOWN), UNKNOWN.name(), Instant.EPOCH, null, false, 0));
        }
    }

    private static String idOf(StoreRecord record) {
        return record.key().substring(KEY_PREFIX.length());
    }

    private <T> T await(String id, CompletableFuture<T> answer) {
        if (!Futures.awaitEnd(answer, records.lastLimit()) && answer.cancel(false)) {
            throw new LockStoreException("Document " + LockNames.quote(id) + ": the lock store did not answer in time");
        }
        try {
            return answer.join();
        } catch (CompletionException e) {
            Throwable cause = Futures.unwrap(e);
            throw new LockStoreException("Document " + LockNames.quote(id) + ": " + cause.getMessage(), cause);
        }
    }

    void close() {
        closed = true;
    }
}
