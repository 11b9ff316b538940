package io.namedlocks.internal.time;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs a burst of short tasks on one thread, and adds threads only while tasks block. A pool that starts a thread for each
 * task that finds none idle would start thousands, and on the thread that submits them.
 */
public final class ElasticExecutor implements Executor {

    private static final long PATIENCE_MILLIS = 20;

    private final ThreadPoolExecutor pool;
    private final Scheduler timer;

    private @Nullable Future<?> nextCheck;

    @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // it grows by its core size
    public ElasticExecutor(String threadName, Scheduler timer) {
        this.timer = timer;
        pool = new ThreadPoolExecutor(
                1, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named(threadName));
        pool.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
        watch();
    }

    private synchronized void watch() {
        Runnable head = pool.getQueue().peek();
        if (head != null && (nextCheck == null || nextCheck.isDone())) {
            nextCheck = timer.schedule(() -> check(head), TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS));
        }
    }

    @SuppressWarnings("ReferenceEquality") // whether the very same task is still next
    private synchronized void check(Runnable head) {
        nextCheck = null;
        Runnable next = pool.getQueue().peek();
        if (next == null) {
            pool.setCorePoolSize(1);
        } else if (next == head) {
            pool.setCorePoolSize(2 * Math.max(1, pool.getPoolSize()));
        }
        watch();
    }
}
