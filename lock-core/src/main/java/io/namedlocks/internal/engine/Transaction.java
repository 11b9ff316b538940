package io.namedlocks.internal.engine;

import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The locks of one transaction. It pins the holds that it keeps, and shields the bodies that it runs under while it
 * commits. The monitor guards the collections, because an async transaction's branches run side by side.
 */
public final class Transaction implements TransactionLocks {
    private record Key(Engine engine, String name) {}

    private final @Nullable ThreadHolds thread;
    private final Snapshot snapshot;

    /** Each with whether this transaction is its whole work. */
    private final Map<Scope, Boolean> scopes = new LinkedHashMap<>();

    private final Set<Scope> shielded = new HashSet<>();

    /** Each with whether it is pinned. A lost hold can't be, but must still roll the transaction back. */
    private final Map<Hold, Boolean> kept = new LinkedHashMap<>();

    private final Map<Key, Hold> takers = new HashMap<>();
    private final Map<Key, CompletableFuture<Void>> turns = new HashMap<>();
    private boolean over;

    private Transaction(@Nullable ThreadHolds thread, Snapshot snapshot) {
        this.thread = thread;
        this.snapshot = snapshot;
    }

    public static Transaction onThisThread(@Nullable String name, Snapshot snapshot) {
        ThreadHolds mine = ThreadHolds.current();
        return new Transaction(mine, snapshot).under(mine.innermost, name).under(mine.step, name);
    }

    public static Transaction within(@Nullable LockScope body, @Nullable String name, Snapshot snapshot) {
        return new Transaction(null, snapshot).under((Scope) body, name);
    }

    private Transaction under(@Nullable Scope innermost, @Nullable String name) {
        for (Scope scope = innermost; scope != null; scope = scope.outer) {
            if (scope.isRunning()) {
                scopes.put(scope, scope.claims(name));
            }
        }
        return this;
    }

    /** The refusal of a hold whose body would read from an older snapshot, or null. */
    static @Nullable StaleSnapshotException staleFor(Hold hold, Transactions transactions) {
        for (int i = 0; i < transactions.open().size() && hold.mayFollowStaleReads(); i++) {
            String snapshot = ((Transaction) transactions.open().get(i)).snapshot.describe();
            if (snapshot != null) {
                return Messages.staleSnapshot(hold, snapshot);
            }
        }
        return null;
    }

    static void keepFor(Transactions transactions, Hold hold) {
        for (int i = 0; i < transactions.open().size(); i++) {
            ((Transaction) transactions.open().get(i)).keep(hold);
        }
    }

    private synchronized void keep(Hold hold) {
        if (over
                || hold.names.stream().allMatch(name -> kept.containsKey(hold.takerOf(name)))
                || kept.containsKey(hold)) {
            return;
        }
        kept.put(hold, hold.pin());
        hold.sharing().keepers.add(this);
        hold.names.forEach(
                name -> takers.put(new Key(hold.engine(), name), Objects.requireNonNull(hold.takerOf(name))));
    }

    /** The hold that one of these transactions keeps for a name. */
    static @Nullable Hold takerOf(List<TransactionLocks> transactions, Engine engine, String name) {
        for (TransactionLocks each : transactions) {
            synchronized (each) {
                Hold taker = ((Transaction) each).takers.get(new Key(engine, name));
                if (taker != null) {
                    return taker;
                }
            }
        }
        return null;
    }

    /** Completes when the earlier branches that asked for any of the hold's names have ended. */
    synchronized CompletableFuture<Void> turn(Hold hold, CompletableFuture<Void> ended) {
        List<Key> keys =
                hold.names.stream().map(name -> new Key(hold.engine(), name)).toList();
        CompletableFuture<Void> turn = CompletableFuture.allOf(
                keys.stream().map(turns::get).filter(Objects::nonNull).toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Void> next = CompletableFuture.allOf(turn, ended);
        keys.forEach(key -> turns.put(key, next));
        return turn;
    }

    /** Lets go of a handle that is being detached, and so is still open. */
    synchronized void drop(Hold hold) {
        hold.names.forEach(name -> takers.remove(new Key(hold.engine(), name), hold));
        hold.sharing().keepers.remove(this);
        if (Boolean.TRUE.equals(kept.remove(hold))) {
            var unused = hold.unpin();
        }
    }

    @Override
    public synchronized boolean hasLocks() {
        return !kept.isEmpty() || !scopes.isEmpty() || !handles().isEmpty();
    }

    private List<Hold> handles() {
        return thread == null ? List.of() : thread.openHandles();
    }

    @Override
    public synchronized void shield() {
        for (Hold hold : kept.keySet()) {
            if (hold.handle instanceof ThreadScope committing && committing.isRunning()) {
                scopes.putIfAbsent(committing, false);
            }
        }
        for (Scope scope : scopes.keySet()) {
            if (!shielded.contains(scope) && scope.commitStarting()) {
                shielded.add(scope);
            }
        }
    }

    @Override
    public void beforeCommit() {
        List<Scope> around;
        List<Hold> own;
        synchronized (this) {
            shield();
            around = List.copyOf(scopes.keySet());
            own = List.copyOf(kept.keySet());
        }
        around.forEach(Scope::checkCommit);
        own.forEach(Hold::checkNotLost);
        handles().forEach(Hold::checkNotLost);
    }

    @Override
    public CompletionStage<Void> release() {
        Map<Hold, Boolean> released;
        synchronized (this) {
            over = true;
            released = kept.isEmpty() ? Map.of() : new LinkedHashMap<>(kept);
            kept.clear();
            takers.clear();
        }
        List<CompletableFuture<Void>> confirmations = new ArrayList<>();
        released.forEach((hold, pinned) -> {
            hold.sharing().keepers.remove(this);
            var unused = hold.loss(); // A lease that ran out unseen counts as a loss, not as a release.
            CompletableFuture<Void> confirmed = pinned ? hold.unpin() : null;
            if (confirmed != null) {
                confirmations.add(thread != null ? confirmed : hold.engine().after(confirmed));
            }
        });
        return CompletableFuture.allOf(confirmations.toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public CompletionStage<Void> ended(boolean committed) {
        CompletionStage<Void> released = release();
        shielded.forEach(scope -> scope.commitEnded(Boolean.TRUE.equals(scopes.get(scope)), committed));
        shielded.clear();
        return released;
    }
}
