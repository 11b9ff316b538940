package io.namedlocks.internal.engine;

import io.namedlocks.LockAbortedException;
import io.namedlocks.LockBody;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.LockScope;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * An async body. Its work runs on any threads, so it is counted: the body's stage, each running step, each commit in
 * flight and each async body inside it. Whoever ends the last of them ends the call, and none can begin after that.
 */
final class AsyncScope extends Scope {
    /** A thread that is running a step. */
    volatile @Nullable Thread stepThread;

    private final AsyncCall<?> call;
    private final AtomicInteger work = new AtomicInteger(1);
    private final @Nullable AsyncScope keptOpen;
    private @Nullable Runnable stop;
    private boolean interrupted;
    private @Nullable Object result;
    private volatile @Nullable Throwable failure;

    AsyncScope(Hold hold, @Nullable AsyncScope outer, AsyncCall<?> call) {
        super(hold, outer);
        this.call = call;
        this.keptOpen = outer != null && outer.enter() ? outer : null;
    }

    void run(LockBody<? extends CompletionStage<?>, ?> body) {
        synchronized (hold) {
            hold.handle = this;
        }
        CompletionStage<?> stage = call.isDone() || hold.loss() != null
                ? CompletableFuture.failedFuture(new CancellationException())
                : Futures.start(this, body);
        stage.whenComplete((value, thrown) -> {
            result = value;
            failure = thrown == null ? null : Futures.unwrap(thrown);
            left = true;
            exit();
        });
    }

    private boolean enter() {
        return work.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    private void exit() {
        if (work.decrementAndGet() == 0) {
            try {
                call.finish(result, outcome(failure));
            } catch (Error e) {
                call.cutShort();
            }
            if (keptOpen != null) {
                keptOpen.exit();
            }
        }
    }

    @Override
    public boolean runStep(Runnable step) {
        if (!enter()) {
            return false;
        }
        LockScope before = ThreadHolds.setRunningStep(this);
        try {
            step.run();
        } finally {
            ThreadHolds.setRunningStep(before);
            exit();
        }
        return true;
    }

    @Override
    boolean isRunning() {
        return work.get() > 0;
    }

    @Override
    public synchronized void onInterrupt(Runnable action) {
        stop = action;
        if (interrupted) {
            interrupt();
        }
    }

    /** The caller hears of the loss at once. The other names stay held for as long as the work goes on. */
    @Override
    void interrupt() {
        interrupted = true;
        Runnable action = stop;
        hold.engine().execute(() -> {
            if (action != null) {
                action.run();
            }
            if (isRunning()) {
                call.failEarly(Objects.requireNonNull(hold.loss()).get());
            }
        });
    }

    @Override
    synchronized boolean commitStarting() {
        return enter() && super.commitStarting();
    }

    /** After a body that has finished by itself, the transaction is work that it left running on purpose. */
    @Override
    void checkCommit() {
        super.checkCommit();
        if (!isRunning() && failure instanceof CancellationException) {
            throw new LockAbortedException(
                    hold.owner() + " was cancelled before its commit, and has released lock "
                            + LockNames.quote(hold.names),
                    null);
        }
    }

    @Override
    void commitEnded(boolean own, boolean committed) {
        super.commitEnded(own, committed);
        exit();
    }
}
