package io.namedlocks.internal.engine;

import io.namedlocks.LockBody;
import io.namedlocks.LockLostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A body running under a hold on one thread.
 *
 * <p>A loss interrupts the thread, and that interrupt must not outlive the body. So interrupting and leaving exclude
 * each other on this object's monitor, and leaving clears the flag only if this scope set it.
 */
final class Scope {
    final Hold hold;
    final @Nullable Scope outer;
    private final ThreadHolds threadHolds;
    private volatile boolean left;
    private boolean shielded;
    private boolean interrupted;
    private boolean settled;

    Scope(Hold hold, ThreadHolds threadHolds) {
        this.hold = hold;
        this.threadHolds = threadHolds;
        this.outer = threadHolds.innermost;
    }

    /** Runs the body under a hold that has a scope, and closes the hold. */
    static <T extends @Nullable Object, E extends Throwable> T run(Hold hold, LockBody<T, E> body) throws E {
        Scope scope = Objects.requireNonNull(hold.scope);
        scope.threadHolds.innermost = scope;
        T result;
        try {
            result = body.apply(hold);
        } catch (Throwable failure) {
            scope.finish(failure);
            throw failure;
        }
        scope.finish(null);
        return result;
    }

    private void finish(@Nullable Throwable failure) {
        threadHolds.innermost = outer;
        LockLostException loss = hold.loss();
        leave();
        hold.close();
        if (loss != null && !settled) {
            LockLostException outcome = Messages.lossOver(loss, failure);
            if (outcome != null) {
                throw outcome;
            }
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

    synchronized void interruptIfLost() {
        Thread thread = Objects.requireNonNull(hold.thread());
        if (hold.isLost() && hold.options.interruptOnLoss && !left && !shielded && !thread.isInterrupted()) {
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

    synchronized void shield() {
        shielded = true;
        takeBackInterrupt();
    }

    synchronized void unshield(boolean committed) {
        settled |= committed && !left;
        shielded = settled;
        interruptIfLost();
    }
}
