package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import io.namedlocks.NamedLockException;
import io.namedlocks.internal.time.Stacks;
import io.namedlocks.spi.Transactions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What most holds do without: the holds that one has joined, those that have joined it, its transactions, and steps for its release. */
final class Sharing {
    /** By name, the holds that have the tickets of the names that this one re-entered. Complete before the hold starts. */
    Map<String, Hold> takers = Map.of();

    final List<Transaction> keepers = new CopyOnWriteArrayList<>();

    /** A step to start at the release, and the steps before it. */
    private record Cleanup(
            Object key,
            Supplier<@Nullable CompletableFuture<Void>> step,
            @Nullable Cleanup earlier) {}

    private volatile @Nullable Cleanup cleanup;
    /** Each with how many pins it has. */
    private final Map<Hold, int[]> joiners = new HashMap<>(0);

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
            Stacks.reserve();
            joined += hold.sharing().pin(hold, name, taker) ? 1 : 0;
            Loss loss = taker.loss();
            if (loss != null) {
                return refuse(hold, loss.get());
            }
        }
        return joined < hold.names.size();
    }

    /** Fails a blocking request that would wait for the async body of which its own thread is running a step. */
    static void refuseIfBlockedBy(AsyncScope step, Hold hold) {
        for (String name : hold.ifAvailable() || hold.options.steal ? List.<String>of() : hold.names) {
            Hold taker = Scope.takerOf(step, hold.engine(), name);
            if (taker != null
                    && (taker.options.modeOf(name) == LockMode.EXCLUSIVE
                            || hold.options.modeOf(name) == LockMode.EXCLUSIVE)) {
                hold.fail(Messages.nested(hold, name, taker));
            }
        }
    }

    private static boolean refuse(Hold hold, NamedLockException failure) {
        hold.fail(failure);
        return false;
    }

    /** Whatever needs memory comes before the pin, and the count of pins on the taker is what {@link #leaveTakers} goes by. */
    private boolean pin(Hold self, String name, Hold taker) {
        if (takers.isEmpty()) {
            takers = new HashMap<>(2);
        }
        takers.put(name, taker);
        Sharing theirs = taker.sharing();
        synchronized (theirs) {
            int[] pins = theirs.joiners.computeIfAbsent(self, absent -> new int[1]);
            if (taker.pin()) {
                pins[0]++;
                return true;
            } else if (pins[0] == 0) {
                theirs.joiners.remove(self);
            }
        }
        takers.remove(name);
        return false;
    }

    /** Returns whether the joiner had a pin left. */
    private synchronized boolean dropPinOf(Hold joiner) {
        int[] pins = joiners.get(joiner);
        if (pins != null && pins[0] <= 1) {
            joiners.remove(joiner);
        }
        return pins != null && pins[0]-- > 0;
    }

    synchronized List<Hold> joiners() {
        return List.copyOf(joiners.keySet());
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
            if (taker.sharing().dropPinOf(self)) {
                confirmed = Futures.both(confirmed, taker.unpin());
            }
        }
        return confirmed;
    }

    synchronized void onRelease(Object key, Supplier<@Nullable CompletableFuture<Void>> step) {
        Cleanup last = cleanup;
        if (last == null || !last.key().equals(key)) {
            cleanup = new Cleanup(key, step, last);
        }
    }

    /** Starts each step once, the latest first. */
    @Nullable
    CompletableFuture<Void> cleanUp() {
        CompletableFuture<Void> done = null;
        for (Cleanup next = cleanup; next != null; next = cleanup) {
            done = Futures.both(done, next.step().get());
            cleanup = next.earlier();
        }
        return done;
    }
}
