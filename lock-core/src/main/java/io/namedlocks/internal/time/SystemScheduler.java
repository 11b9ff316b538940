package io.namedlocks.internal.time;

import java.lang.System.Logger.Level;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Real time. Its daemon threads exist only while there is something to run. */
public final class SystemScheduler implements Scheduler {
    private static final System.Logger LOG = System.getLogger(SystemScheduler.class.getName());

    /** A stack that overflows while a task is added or removed would break its queue for good. */
    private final ScheduledThreadPoolExecutor timer;

    /** Takes the name of the thread. */
    public SystemScheduler(String threadName) {
        timer = new ScheduledThreadPoolExecutor(1, Daemons.named(threadName)) {
            @Override
            public boolean remove(Runnable cancelled) {
                Stacks.reserve();
                return super.remove(cancelled);
            }
        };
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(10, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        // The timer wraps a Runnable but not a Callable, and there is one task for each waiting request.
        Callable<?> call = task instanceof Callable<?> own ? own : Executors.callable(task);
        Stacks.reserve();
        return timer.schedule(call, delayNanos, TimeUnit.NANOSECONDS);
    }

    /** On a thread of its own, which needs no memory to go on, and which replaces a timer thread that an error has ended. */
    @Override
    public void repeat(BooleanSupplier task, long periodNanos) {
        timer.getThreadFactory()
                .newThread(() -> {
                    Throwable unreported = null;
                    for (boolean again = true; again; ) {
                        try {
                            LockSupport.parkNanos(periodNanos);
                            Thread.interrupted();
                            again = task.getAsBoolean();
                            revive();
                            if (unreported != null) {
                                LOG.log(Level.WARNING, "A timer of the lock engine failed, and runs again", unreported);
                                unreported = null;
                            }
                        } catch (RuntimeException | Error e) {
                            unreported = e;
                        }
                    }
                })
                .start();
    }

    @Override
    public void revive() {
        if (!timer.getQueue().isEmpty()) {
            timer.prestartCoreThread();
        }
    }

    @Override
    public void close() {
        // Not a shutdown: a request that races with closing may still schedule, and must not be rejected.
        timer.setKeepAliveTime(50, TimeUnit.MILLISECONDS);
    }
}
