package io.namedlocks.internal.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.NamedLockException;
import io.namedlocks.spi.LockNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one thread can re-enter: its running bodies, and the closed holds that are kept for its transactions. Also its
 * open handles, whose loss must roll its transactions back. */
public final class ThreadHolds {
    private static final ThreadLocal<ThreadHolds> CURRENT = ThreadLocal.withInitial(ThreadHolds::new);

    private record Key(Engine engine, String name) {}

    @Nullable
    Scope innermost;

    /** Concurrent, because any thread may close a handle or end a transaction. */
    private volatile @Nullable Map<Key, KeptHold> kept;

    /** The handles that this thread took. Only it touches the list, so those that are over are dropped now and then. */
    private final List<Hold> handles = new ArrayList<>(0);

    private int pruneAt;

    private ThreadHolds() {}

    static ThreadHolds current() {
        return CURRENT.get();
    }

    public static Optional<HeldLock> innermostScope() {
        for (Scope scope = current().innermost; scope != null; scope = scope.outer) {
            if (!scope.hold.name().startsWith(LockNames.RESERVED)) {
                return Optional.of(scope.hold);
            }
        }
        return Optional.empty();
    }

    /** The holds of this thread's running bodies, of any registry, innermost first. */
    public static List<Hold> scopes() {
        Scope scope = current().innermost;
        List<Hold> holds = scope == null ? List.of() : new ArrayList<>(2);
        for (; scope != null; scope = scope.outer) {
            holds.add(scope.hold);
        }
        return holds;
    }

    /** This thread's handles that are neither closed nor detached, of the registries that follow transactions. */
    public static List<Hold> openHandles() {
        ThreadHolds mine = current();
        mine.prune();
        return List.copyOf(mine.handles);
    }

    void opened(Hold handle) {
        if (handles.size() >= pruneAt) {
            prune();
        }
        handles.add(handle);
    }

    private void prune() {
        handles.removeIf(handle -> handle.isClosed() || handle.thread() == null);
        pruneAt = 2 * handles.size();
    }

    /** Ties a new hold to those of its names that this thread has, or fails it. Returns how many it joined. */
    int join(Hold hold, Transactions.@Nullable Transaction transaction) {
        Map<Key, KeptHold> closed = kept;
        if (innermost == null && (closed == null || closed.isEmpty())) {
            return 0;
        }
        int joined = 0;
        for (String name : hold.names()) {
            Hold taker = scopedTaker(hold.engine(), name);
            KeptHold keeper = taker != null || closed == null ? null : closed.get(new Key(hold.engine(), name));
            if (keeper != null) {
                taker = keeper.hold();
                if (!keeper.isFor(transaction)) {
                    return refuse(hold, Messages.keptForSuspended(hold, name));
                }
            }
            if (taker == null) {
                continue;
            }
            if (taker.modeOf(name) == LockMode.SHARED
                    && hold.modeOf(name) == LockMode.EXCLUSIVE
                    && taker.loss() == null) {
                return refuse(hold, Messages.upgrade(hold, name));
            }
            if (hold.ties().join(hold, name, taker)) {
                joined++;
            }
            LockLostException loss = taker.loss();
            if (loss != null) {
                return refuse(hold, Messages.copy(loss));
            }
        }
        return joined;
    }

    private static int refuse(Hold hold, NamedLockException failure) {
        hold.fail(failure);
        return 0;
    }

    /** The hold that has the ticket for a name that one of this thread's running bodies holds. */
    @Nullable
    Hold scopedTaker(Engine engine, String name) {
        for (Scope scope = innermost; scope != null; scope = scope.outer) {
            Hold taker = scope.hold.engine() == engine && !scope.hold.isClosed() ? scope.hold.takerOf(name) : null;
            if (taker != null) {
                return taker;
            }
        }
        return null;
    }

    /** Lets the keeper's transaction join the names for which its hold has tickets. */
    synchronized void offer(KeptHold keeper) {
        Map<Key, KeptHold> closed = Objects.requireNonNullElseGet(kept, ConcurrentHashMap::new);
        kept = closed;
        Hold hold = keeper.hold();
        for (String name : hold.names()) {
            if (hold.takerOf(name) == hold) {
                closed.put(new Key(hold.engine(), name), keeper);
            }
        }
    }

    synchronized void withdraw(KeptHold keeper) {
        Map<Key, KeptHold> closed = kept;
        if (closed != null) {
            keeper.hold()
                    .names()
                    .forEach(name -> closed.remove(new Key(keeper.hold().engine(), name), keeper));
            kept = closed.isEmpty() ? null : closed;
        }
    }
}
