package io.namedlocks.internal.cluster;

import io.namedlocks.store.Edit;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreRecord;
import io.namedlocks.store.WriteReply;
import io.namedlocks.store.WriteReply.Outcome;
import io.namedlocks.store.WriteReply.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Foresees that a write will be refused, as an "if available" request for a name that was taken a moment ago is, or one
 * on a node that keeps coming second. A read shows that just as well, and costs the store far less.
 * Guarded by the {@link Node}'s monitor.
 */
final class Refusals {
    private static final int HABIT = 3;

    /** The hashes of some keys that were last wanted free, and found taken. Only a hint. */
    private final int[] taken = new int[256];

    private int inARow;

    private static boolean needsFreeKey(Edit edit) {
        return edit.expectedVersion() == StoreRecord.ABSENT && edit.isLonePut();
    }

    private int slot(Edit edit) {
        return Math.floorMod(edit.key().hashCode(), taken.length);
    }

    void note(Edit edit, Result result) {
        if (needsFreeKey(edit)) {
            inARow = result.outcome() == Outcome.REFUSED ? Math.min(inARow + 1, HABIT) : 0;
            taken[slot(edit)] = inARow > 0 ? edit.key().hashCode() : 0;
        }
    }

    boolean areLikely(List<Edit> edits) {
        for (Edit edit : edits) {
            if (!needsFreeKey(edit)
                    || (inARow < HABIT && taken[slot(edit)] != edit.key().hashCode())) {
                return false;
            }
        }
        return true;
    }

    /** Answers in the write's place if all its keys are taken, and else makes it. */
    static CompletableFuture<WriteReply> readFirst(
            LockStore store, List<Edit> edits, Supplier<CompletableFuture<WriteReply>> write) {
        List<String> keys = new ArrayList<>(edits.size());
        edits.forEach(edit -> keys.add(edit.key()));
        return store.peek(keys).thenCompose(records -> {
            List<Result> refusals = new ArrayList<>(records.size());
            for (StoreRecord record : records) {
                if (record.entries().isEmpty()) {
                    return write.get();
                }
                refusals.add(new Result(Outcome.REFUSED, record));
            }
            return CompletableFuture.completedFuture(new WriteReply(WriteReply.Status.TAKEN, refusals));
        });
    }
}
