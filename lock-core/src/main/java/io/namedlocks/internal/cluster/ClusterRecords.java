package io.namedlocks.internal.cluster;

import io.namedlocks.LockStoreException;
import io.namedlocks.internal.cluster.Writer.Editor;
import io.namedlocks.internal.engine.Records;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.WriteReply;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plain records on the store. Their edits travel in the same numbered writes as the locks'. */
final class ClusterRecords implements Records {
    private final Node node;
    private final Set<Pending> pending = new LinkedHashSet<>();
    private final long timeoutNanos;
    private boolean closed;

    ClusterRecords(Node node, Duration timeout) {
        this.node = node;
        this.timeoutNanos = Math.max(TimeUnit.NANOSECONDS.convert(timeout), node.timing.callTimeout());
    }

    @Override
    public CompletableFuture<ReadReply> read(List<String> keys) {
        return withinTimeout(() -> node.store.read(keys));
    }

    @Override
    public CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return withinTimeout(() -> node.store.scan(prefix, after, limit));
    }

    /** A call that is made twice could outlast a short time-out. */
    private CompletableFuture<ReadReply> withinTimeout(Supplier<CompletableFuture<ReadReply>> call) {
        CompletableFuture<ReadReply> answer = node.calls.limited(node.scheduler, call);
        if (timeoutNanos < 2 * node.timing.callTimeout()) {
            node.scheduler.unlessDone(answer, timeoutNanos, () -> answer.completeExceptionally(node.calls.silence()));
        }
        return answer;
    }

    @Override
    public CompletableFuture<WriteReply.Result> edit(Edit edit) {
        Pending editor = new Pending(edit, node.scheduler.nanoTime());
        node.locked(() -> {
            if (closed) {
                editor.fail(closedStore());
            } else {
                pending.add(editor);
                node.writer.soon(editor);
            }
        });
        return editor.result;
    }

    @Override
    public long lastLimit() {
        return Math.min(timeoutNanos, Long.MAX_VALUE / 8) + 10 * Timing.TICK;
    }

    /** Fails the edits that have waited too long. Under the node's monitor. */
    void tick(long now, @Nullable LockStoreException failure) {
        long limit = failure == null ? timeoutNanos : Timing.SHORT_PATIENCE;
        pending.stream()
                .takeWhile(editor -> now - editor.askedAt >= limit)
                .toList()
                .forEach(editor -> editor.fail(failure == null ? node.calls.silence() : failure));
    }

    /** After the writer has been reset. */
    void resend() {
        pending.forEach(node.writer::soon);
    }

    @Override
    public void close() {
        node.locked(() -> {
            closed = true;
            List.copyOf(pending).forEach(editor -> editor.fail(closedStore()));
        });
    }

    private LockStoreException closedStore() {
        return node.calls.problem("has been closed", null);
    }

    private final class Pending implements Editor {
        final CompletableFuture<WriteReply.Result> result = new CompletableFuture<>();
        final Edit edit;
        final long askedAt;

        Pending(Edit edit, long askedAt) {
            this.edit = edit;
            this.askedAt = askedAt;
        }

        @Override
        public String key() {
            return edit.key();
        }

        @Override
        public @Nullable Edit nextEdit(Session session) {
            if (!pending.contains(this) || result.isCancelled()) {
                return null;
            }
            List<Entry> puts = edit.puts().stream()
                    .map(put -> put.node().equals(THIS_NODE)
                            ? new Entry(
                                    put.id(), session.id, put.stamp(), put.together(), put.expiresAt(), put.payload())
                            : put)
                    .toList();
            return new Edit(edit.key(), edit.expectedVersion(), edit.removals(), puts, edit.alerts());
        }

        @Override
        public void answered(WriteReply.Result answer) {
            node.later(() -> result.complete(answer));
            pending.remove(this);
        }

        void fail(LockStoreException failure) {
            node.later(() -> result.completeExceptionally(failure));
            pending.remove(this);
            node.writer.forget(this);
        }
    }
}
