package io.namedlocks.internal.memory;

import io.namedlocks.internal.engine.Records;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.ReadReply;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The records of a registry that has no store. They last as long as it does. */
public final class LocalRecords implements Records {
    private static final long SWEEP_EVERY = TimeUnit.SECONDS.toNanos(1);

    private final Scheduler scheduler;
    private final RecordMap records;
    private @Nullable Future<?> sweep;
    private long sweepAt = Long.MAX_VALUE;

    public LocalRecords(Scheduler scheduler) {
        this.scheduler = scheduler;
        this.records = new RecordMap(scheduler.currentTimeMillis());
    }

    @Override
    public synchronized CompletableFuture<ReadReply> read(List<String> keys) {
        return reply(keys.stream().map(records::get).toList());
    }

    @Override
    public synchronized CompletableFuture<ReadReply> scan(String prefix, String after, int limit) {
        return reply(records.scan(prefix, after, limit));
    }

    private CompletableFuture<ReadReply> reply(List<StoreRecord> found) {
        return CompletableFuture.completedFuture(new ReadReply(scheduler.currentTimeMillis(), found));
    }

    @Override
    public synchronized CompletableFuture<WriteReply.Result> edit(Edit edit) {
        WriteReply.Result result = records.apply(edit);
        result.record().entries().forEach(this::sweepBy);
        return CompletableFuture.completedFuture(result);
    }

    /** Makes sure of a sweep soon after the entry expires. */
    private void sweepBy(Entry entry) {
        if (entry.expiresAt() != Entry.NEVER && entry.expiresAt() < sweepAt) {
            if (sweep != null) {
                sweep.cancel(false);
            }
            sweepAt = entry.expiresAt();
            long delay = TimeUnit.MILLISECONDS.toNanos(sweepAt - scheduler.currentTimeMillis());
            sweep = scheduler.schedule(this::sweep, Math.max(delay, SWEEP_EVERY));
        }
    }

    private synchronized void sweep() {
        long now = scheduler.currentTimeMillis();
        records.removalsOf(entry -> entry.hasExpired(now)).toList().forEach(records::apply);
        sweepAt = Long.MAX_VALUE;
        records.scan("", "", Integer.MAX_VALUE)
                .forEach(record -> record.entries().forEach(this::sweepBy));
    }

    @Override
    public long lastLimit() {
        return TimeUnit.MINUTES.toNanos(1); // Every call is answered at once.
    }

    @Override
    public synchronized void close() {
        sweepAt = Long.MIN_VALUE;
        if (sweep != null) {
            sweep.cancel(false);
        }
    }
}
