package io.namedlocks.internal.time;

import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Real time. Its one daemon thread exists only while there is something to run. */
public final class SystemScheduler implements Scheduler {
    private final ScheduledThreadPoolExecutor timer;

    /** Takes the name of the thread. */
    public SystemScheduler(String threadName) {
        timer = new ScheduledThreadPoolExecutor(1, Daemons.named(threadName));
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
        return timer.schedule(call, delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void close() {
        // Not a shutdown: a request that races with closing may still schedule, and must not be rejected.
        timer.setKeepAliveTime(50, TimeUnit.MILLISECONDS);
    }
}
