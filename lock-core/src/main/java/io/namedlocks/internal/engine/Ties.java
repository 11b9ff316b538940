package io.namedlocks.internal.engine;

import io.namedlocks.LockLostException;
import io.namedlocks.NamedLockException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What only some holds need: a failure, a loss, a timer, a transaction, and links made by re-entry. */
final class Ties {
    final CompletableFuture<LockLostException> lost = new CompletableFuture<>();

    /** The holds that have the tickets of the names that this one re-entered. Complete before the hold starts. */
    Map<String, Hold> joined = Map.of();

    volatile @Nullable KeptHold kept;

    /** See {@link Hold#onRelease}. */
    volatile @Nullable Supplier<CompletableFuture<Void>> lastStep;

    /** Whether an async body's whole work is committed, so that a loss no longer fails its call. */
    volatile boolean settled;

    private Set<Hold> joiners = Set.of();
    private @Nullable NamedLockException failure;
    private @Nullable LockLostException loss;
    private @Nullable Future<?> limit;
    private boolean untied;

    /** Makes {@code self} share the taker's hold of a name. Returns false if that hold is over. */
    boolean join(Hold self, String name, Hold taker) {
        if (!taker.pin()) {
            return false;
        }
        if (joined.isEmpty()) {
            joined = new HashMap<>(2);
        }
        joined.put(name, taker);
        taker.ties().addJoiner(self);
        return true;
    }

    private synchronized void addJoiner(Hold joiner) {
        if (joiners.isEmpty()) {
            joiners = new HashSet<>(2);
        }
        joiners.add(joiner);
    }

    private synchronized void removeJoiner(Hold joiner) {
        if (!joiners.isEmpty()) {
            joiners.remove(joiner);
        }
    }

    synchronized List<Hold> joiners() {
        return List.copyOf(joiners);
    }

    @Nullable
    LockLostException joinedLoss() {
        for (Hold taker : joined.values()) {
            LockLostException inherited = taker.loss();
            if (inherited != null) {
                return inherited;
            }
        }
        return null;
    }

    /** Stops the timer and lets go of the joined holds. Returns their release's confirmation, if there is one. */
    @Nullable
    CompletableFuture<Void> untie(Hold self) {
        synchronized (this) {
            untied = true;
            if (limit != null) {
                limit.cancel(false);
            }
        }
        CompletableFuture<Void> confirmed = null;
        for (Hold taker : joined.values()) {
            taker.ties().removeJoiner(self);
            confirmed = Futures.both(confirmed, taker.unpin());
        }
        return confirmed;
    }

    synchronized void limit(Future<?> timer) {
        limit = timer;
        if (untied) {
            timer.cancel(false);
        }
    }

    synchronized void offerFailure(NamedLockException offered) {
        failure = Objects.requireNonNullElse(failure, offered);
    }

    synchronized NamedLockException failure() {
        return Objects.requireNonNull(failure);
    }

    synchronized void offerLoss(LockLostException offered) {
        loss = Objects.requireNonNullElse(loss, offered);
    }

    synchronized LockLostException loss() {
        return Objects.requireNonNull(loss);
    }
}
