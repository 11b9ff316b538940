package io.namedlocks.internal.leaders;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Reads and compare-and-sets one round's record, and follows the store's clock between calls to it. */
final class RoundStore {
    /** The latest success that any record has shown. */
    final AtomicLong lastSuccess = new AtomicLong();

    private final DefaultRound round;

    RoundStore(DefaultRound round) {
        this.round = round;
    }

    /** The record as it was seen, with the store's clock and this node's monotonic one at the last read. */
    record View(StoreRecord stored, RoundRecord last, long storeMillis, long nanos) {
        /** The store's time at a moment of this node. It is behind by the time that the reply took, never ahead. */
        long storeTimeAt(long nanoTime) {
            return storeMillis + TimeUnit.NANOSECONDS.toMillis(nanoTime - nanos);
        }
    }

    long now(View view) {
        return view.storeTimeAt(nanoTime());
    }

    CompletableFuture<View> read() {
        return round.rounds()
                .records
                .read(List.of(RoundRecord.KEY_PREFIX + round.name()))
                .thenApply(reply -> view(reply.records().get(0), reply.now(), nanoTime()));
    }

    /** Replaces the record unless it has changed since it was seen. Either way, gives the record as it is afterwards. */
    CompletableFuture<View> replace(View seen, RoundRecord next) {
        StoreRecord stored = seen.stored();
        Edit edit = new Edit(
                stored.key(),
                stored.version(),
                stored.entries().stream().map(Entry::id).toList(),
                List.of(next.toEntry(now(seen) + round.schedule().retention())),
                List.of());
        return round.rounds()
                .records
                .edit(edit)
                .thenApply(result -> view(result.record(), seen.storeMillis(), seen.nanos()));
    }

    /** Notes the end of the round that made this claim, unless a later one has begun. */
    CompletableFuture<View> end(View claimed, boolean success) {
        RoundRecord ended = claimed.last().endedAt(now(claimed), success);
        lastSuccess.accumulateAndGet(ended.succeeded(), Math::max);
        // The record of a very long round has expired and been swept by now.
        return replace(claimed, ended)
                .thenCompose(after -> after.stored().entries().isEmpty()
                        ? replace(after, ended)
                        : CompletableFuture.completedFuture(after));
    }

    private long nanoTime() {
        return round.rounds().engine.scheduler().nanoTime();
    }

    private View view(StoreRecord stored, long storeMillis, long nanos) {
        RoundRecord last = RoundRecord.of(stored, storeMillis);
        lastSuccess.accumulateAndGet(last.succeeded(), Math::max);
        return new View(stored, last, storeMillis, nanos);
    }
}
