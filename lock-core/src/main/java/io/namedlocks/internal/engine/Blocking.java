package io.namedlocks.internal.engine;

import io.namedlocks.NamedLockException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Takes a request on the calling thread: re-entry first, then the shared path, parking while that waits. */
final class Blocking {
    /** Most waits are shorter, and so pay for neither a timer nor a look for deadlocks. */
    private static final long SHORT_WAIT = TimeUnit.MILLISECONDS.toNanos(25);

    private Blocking() {}

    /** Returns a hold that is held or skipped. */
    static Hold acquire(Request request, boolean ifAvailable, boolean scoped) {
        Hold hold = new Hold(request, ifAvailable, true);
        ThreadHolds mine = ThreadHolds.current();
        Transactions.Transaction transaction = hold.callersTransaction();
        if (scoped) {
            hold.scope = new Scope(hold, mine);
        }
        int joined = mine.join(hold, transaction);
        if (joined < request.names.size() && Thread.currentThread().isInterrupted()) {
            hold.abort(Messages.INTERRUPTED, null);
        }
        try {
            Wait wait = Wait.start(hold, null);
            if (wait != null) {
                park(hold, wait);
            }
            NamedLockException failure = hold.failure();
            if (failure != null) {
                throw (NamedLockException) failure.fillInStackTrace();
            }
            hold.checkNotLost();
            if (hold.wasSkipped()) {
                hold.close();
                return hold;
            }
            if (!hold.isReentry()) {
                hold.engine().grantedToThisThread();
            }
            if (!scoped && hold.engine().followsTransactions()) {
                mine.opened(hold);
            }
            if (transaction != null) {
                KeptHold.keep(hold, mine, transaction);
            }
            return hold;
        } catch (RuntimeException | Error failure) {
            giveBack(hold, failure);
            throw failure;
        }
    }

    private static void park(Hold hold, Wait wait) {
        Deadlocks deadlocks = hold.engine().deadlocks();
        boolean lasting = false;
        try {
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
                    if (hold.isPending()) {
                        LockSupport.park(hold);
                    }
                }
                if (Thread.currentThread().isInterrupted()) {
                    hold.abort(Messages.INTERRUPTED, null);
                }
            }
        } finally {
            if (lasting) {
                deadlocks.forget();
            }
            wait.end();
        }
    }

    private static void giveBack(Hold hold, Throwable failure) {
        hold.abort("of " + failure, failure);
        if (hold.scope != null) {
            hold.scope.leave();
        }
        Futures.join(Wait.giveBack(hold, failure));
    }
}
