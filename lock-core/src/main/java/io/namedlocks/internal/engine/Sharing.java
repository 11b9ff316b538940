package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import io.namedlocks.NamedLockException;
import io.namedlocks.spi.Transactions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Re-entry: the holds that one has joined, those that have joined it, and the transactions that keep it. */
final class Sharing {
    /** By name, the holds that have the tickets of the names that this one re-entered. Complete before the hold starts. */
    Map<String, Hold> takers = Map.of();

    final List<Transaction> keepers = new CopyOnWriteArrayList<>();
    private final Set<Hold> joiners = new HashSet<>(0);

    /**
     * Joins a new hold to those of its names that the caller has already, or fails it.
     *
     * @param scopes the innermost of the caller's running bodies
     * @return whether names remain to be taken
     */
    static boolean join(Hold hold, @Nullable Scope scopes, Transactions transactions) {
        if (scopes == null
                && transactions.open().isEmpty()
                && transactions.suspended().isEmpty()) {
            return true;
        }
        int joined = 0;
        for (String name : hold.names) {
            Hold taker = Scope.takerOf(scopes, hold.engine(), name);
            if (taker != null && hold.thread == null) {
                return refuse(hold, Messages.nested(hold, name, taker));
            } else if (taker == null) {
                if (Transaction.takerOf(transactions.suspended(), hold.engine(), name) != null) {
                    return refuse(hold, Messages.keptForSuspended(hold, name));
                }
                taker = Transaction.takerOf(transactions.open(), hold.engine(), name);
                if (taker == null || !taker.isClosed()) {
                    continue; // An open handle is not re-entered.
                }
            }
            if (taker.options.modeOf(name) == LockMode.SHARED
                    && hold.options.modeOf(name) == LockMode.EXCLUSIVE
                    && taker.loss() == null) {
                return refuse(hold, Messages.upgrade(hold, name));
            }
            if (taker.pin()) {
                hold.sharing().add(name, taker);
                taker.sharing().addJoiner(hold);
                joined++;
            }
            Loss loss = taker.loss();
            if (loss != null) {
                return refuse(hold, loss.get());
            }
        }
        return joined < hold.names.size();
    }

    private static boolean refuse(Hold hold, NamedLockException failure) {
        hold.fail(failure);
        return false;
    }

    private void add(String name, Hold taker) {
        if (takers.isEmpty()) {
            takers = new HashMap<>(2);
        }
        takers.put(name, taker);
    }

    private synchronized void addJoiner(Hold joiner) {
        joiners.add(joiner);
    }

    private synchronized void removeJoiner(Hold joiner) {
        joiners.remove(joiner);
    }

    synchronized List<Hold> joiners() {
        return List.copyOf(joiners);
    }

    @Nullable
    Loss takersLoss() {
        for (Hold taker : takers.values()) {
            Loss inherited = taker.loss();
            if (inherited != null) {
                return inherited;
            }
        }
        return null;
    }

    /** Lets go of the joined holds. Returns their release's confirmation, if there is one. */
    @Nullable
    CompletableFuture<Void> leaveTakers(Hold self) {
        CompletableFuture<Void> confirmed = null;
        for (Hold taker : takers.values()) {
            taker.sharing().removeJoiner(self);
            confirmed = Futures.both(confirmed, taker.unpin());
        }
        return confirmed;
    }
}
