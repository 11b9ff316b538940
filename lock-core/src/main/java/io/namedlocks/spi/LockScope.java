package io.namedlocks.spi;

import io.namedlocks.HeldLock;
import io.namedlocks.internal.engine.ThreadHolds;
import io.namedlocks.internal.engine.UnfinishedWork;
import org.jspecify.annotations.Nullable;

/** A body that runs under a lock: on one thread, or as async work on many. */
public interface LockScope extends HeldLock {
    /** The scope of the lock that a body was given. */
    static LockScope of(HeldLock lock) {
        return (LockScope) lock;
    }

    /** Whether a result of this type does its work after it is returned. A blocking body that returns unfinished work fails. */
    static boolean isLazy(Class<?> type) {
        return UnfinishedWork.isLazy(type);
    }

    /** The async body of which this thread is running a step, or null. */
    static @Nullable LockScope running() {
        return ThreadHolds.runningStep();
    }

    /**
     * Sets {@link #running()}, for a framework that can't wrap its steps, and returns the scope to set back afterwards. Unlike
     * {@link #runStep} it does not hold the lock: the body's stage must outlast the step.
     */
    static @Nullable LockScope setRunning(@Nullable LockScope scope) {
        return ThreadHolds.setRunningStep(scope);
    }

    /**
     * Runs part of an async body on this thread. The lock is held until the step returns, even if the body's stage has
     * completed, and transactions that begin in it commit only under the lock.
     *
     * @return false if the body is over, and the step was not run
     */
    boolean runStep(Runnable step);

    /** Sets how a loss stops an async body, where it would interrupt a thread. It runs on the registry's executor. */
    void onInterrupt(Runnable stop);

    /** Says that work goes on after the body's own transaction, so that a loss fails the call after all. */
    void workContinues();
}
