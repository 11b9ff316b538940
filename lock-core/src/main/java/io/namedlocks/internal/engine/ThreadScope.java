package io.namedlocks.internal.engine;

import io.namedlocks.LockBody;
import io.namedlocks.LockLostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A body on one thread. The interrupt of a loss must not outlive it. So interrupting and leaving exclude each other on the
 * monitor, and leaving clears the flag only if this scope set it.
 */
final class ThreadScope extends Scope {
    private final ThreadHolds threadHolds;
    private boolean interrupted;

    ThreadScope(Hold hold, ThreadHolds threadHolds) {
        super(hold, threadHolds.innermost);
        this.threadHolds = threadHolds;
    }

    /** Runs the body, and closes the hold. */
    <T extends @Nullable Object, E extends Throwable> T run(LockBody<T, E> body) throws E {
        threadHolds.innermost = this;
        T result;
        try {
            result = body.apply(this);
            Object unfinished = UnfinishedWork.in(result);
            if (unfinished != null) {
                throw Messages.unfinished(hold, unfinished);
            }
        } catch (Throwable failure) {
            finish(failure);
            throw failure;
        }
        finish(null);
        return result;
    }

    @SuppressWarnings("ReferenceEquality") // a loss replaces the body's own failure
    private void finish(@Nullable Throwable failure) {
        threadHolds.innermost = outer;
        Throwable outcome;
        try {
            outcome = outcome(failure);
            leave();
            close();
        } catch (Error e) {
            left = true;
            hold.cutShort(true);
            throw e;
        }
        if (outcome != failure) {
            throw (LockLostException) Objects.requireNonNull(outcome);
        }
    }

    /** Ends this scope's right to interrupt. */
    void leave() {
        // Either the losing thread sees that we have left, or we see the loss and meet it at the monitor.
        left = true;
        if (hold.isLost()) {
            takeBackInterrupt();
            for (Scope scope = outer; scope != null; scope = scope.outer) {
                scope.interruptIfLost();
            }
        }
    }

    @Override
    void interrupt() {
        Thread thread = Objects.requireNonNull(hold.thread);
        if (!thread.isInterrupted()) {
            interrupted = true;
            thread.interrupt();
        }
    }

    private synchronized void takeBackInterrupt() {
        if (interrupted) {
            interrupted = false;
            Thread.interrupted();
        }
    }

    @Override
    boolean isRunning() {
        return !left;
    }

    @Override
    synchronized boolean commitStarting() {
        takeBackInterrupt();
        return super.commitStarting();
    }

    @Override
    public boolean runStep(Runnable step) {
        throw new IllegalStateException("A blocking body has no steps");
    }

    @Override
    public void onInterrupt(Runnable stop) {
        throw new IllegalStateException("A blocking body is stopped by its thread's interrupt");
    }
}
