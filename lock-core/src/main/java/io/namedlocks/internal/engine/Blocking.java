package io.namedlocks.internal.engine;

import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockException;
import io.namedlocks.StaleSnapshotException;
import io.namedlocks.spi.BlockingHooks;
import io.namedlocks.spi.Transactions;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes a request on the calling thread: re-entry first, then the shared path, parking while that waits. */
final class Blocking {
    /** Most waits are shorter, and so pay for neither a timer nor a look for deadlocks. */
    private static final long SHORT_WAIT = TimeUnit.MILLISECONDS.toNanos(25);

    private Blocking() {}

    /** Returns a handle, or if {@code scoped} a {@link ThreadScope}; null if the request was skipped. */
    static @Nullable Handle acquire(Request request, boolean ifAvailable, boolean scoped) {
        Hold hold = new Hold(request, ifAvailable, true);
        ThreadHolds mine = ThreadHolds.current();
        BlockingHooks hooks = hold.engine().hooks;
        Transactions transactions = hold.engine().transactions();
        Handle handle = scoped ? new ThreadScope(hold, mine) : new Handle(hold);
        hold.handle = handle;
        try {
            if (mine.step != null) {
                Sharing.refuseIfBlockedBy(mine.step, hold);
            }
            if (Sharing.join(hold, mine.innermost, transactions)
                    && Thread.currentThread().isInterrupted()) {
                hold.abort(Messages.INTERRUPTED, null);
            }
            StaleSnapshotException stale = hold.isPending() ? Transaction.staleFor(hold, transactions) : null;
            if (stale != null) {
                hold.fail(stale);
            }
            Wait wait = Wait.start(hold, null);
            if (wait != null) {
                park(hold, wait, hooks);
            }
            NamedLockException failure = hold.failure();
            if (failure instanceof LockTimeoutException timeout
                    && !transactions.open().isEmpty()) {
                throw Messages.timedOutInTransaction(timeout);
            } else if (failure != null) {
                throw (NamedLockException) failure.fillInStackTrace();
            }
            hold.checkNotLost();
            if (hold.wasSkipped()) {
                Futures.join(hold.release());
                return null;
            }
            if (hooks != null) {
                if (!hold.options.staleReadsOk) {
                    hooks.granted(handle, hold.mayFollowStaleReads());
                }
                if (!scoped) {
                    mine.opened(hold);
                }
                Transaction.keepFor(transactions, hold);
            }
            return handle;
        } catch (RuntimeException | Error failure) {
            try {
                giveBack(hold, failure);
            } catch (Error again) {
                hold.cutShort(true);
            }
            throw failure;
        }
    }

    private static void park(Hold hold, Wait wait, @Nullable BlockingHooks hooks) {
        Deadlocks deadlocks = hold.engine().deadlocks();
        BlockingHooks.Watcher watcher = null;
        boolean lasting = false;
        try {
            watcher = hooks == null ? null : hooks.waiting(hold.view());
            long shortUntil = System.nanoTime() + Math.min(SHORT_WAIT, hold.options.timeoutNanos);
            while (hold.isPending()) {
                long left = lasting ? 0 : shortUntil - System.nanoTime();
                if (left > 0) {
                    LockSupport.parkNanos(hold, left);
                } else {
                    deadlocks.check(hold);
                    if (!lasting) {
                        lasting = true;
                        wait.startTimer();
                    }
                    if (watcher != null) {
                        watcher.check();
                    }
                    if (hold.isPending()) {
                        LockSupport.parkNanos(hold, watcher == null ? Long.MAX_VALUE : SHORT_WAIT);
                    }
                }
                if (Thread.currentThread().isInterrupted()) {
                    hold.abort(Messages.INTERRUPTED, null);
                }
            }
        } catch (NamedLockException refusal) {
            hold.fail(refusal);
        } finally {
            if (lasting) {
                deadlocks.forget();
            }
            if (watcher != null) {
                watcher.end();
            }
            wait.end();
        }
    }

    private static void giveBack(Hold hold, Throwable failure) {
        hold.abort("of " + failure, failure);
        if (hold.handle instanceof ThreadScope scope) {
            scope.leave();
        }
        Futures.join(Wait.giveBack(hold, failure));
    }
}
