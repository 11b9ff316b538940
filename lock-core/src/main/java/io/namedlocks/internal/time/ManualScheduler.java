package io.namedlocks.internal.time;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Time that stands still until it is moved. Tasks run on the thread that moves it, in order of time and then of arrival. */
public final class ManualScheduler implements Scheduler {
    private final TreeSet<Task> tasks =
            new TreeSet<>(Comparator.<Task>comparingLong(task -> task.dueAt).thenComparingLong(task -> task.number));
    private final long startMillis;
    private long scheduled;
    private volatile long now;

    /** Starts the wall clock at {@code start}. */
    public ManualScheduler(Instant start) {
        startMillis = start.toEpochMilli();
    }

    /** Moves time forward, stopping at each task that falls due. What a task throws comes out here. */
    public void advance(Duration duration) {
        long end = now + duration.toNanos();
        for (Task task = nextBy(end); task != null; task = nextBy(end)) {
            task.run();
        }
    }

    private synchronized @Nullable Task nextBy(long end) {
        Task task = tasks.isEmpty() || tasks.first().dueAt > end ? null : tasks.pollFirst();
        now = Math.max(now, task == null ? end : task.dueAt);
        return task;
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public long currentTimeMillis() {
        return startMillis + TimeUnit.NANOSECONDS.toMillis(now);
    }

    @Override
    public synchronized Future<?> schedule(Runnable action, long delayNanos) {
        Task task = new Task(action, now + Math.max(0, Math.min(delayNanos, Long.MAX_VALUE - now)), scheduled++);
        tasks.add(task);
        return task;
    }

    @Override
    public void close() {}

    private final class Task extends FutureTask<Boolean> {
        final long dueAt;
        final long number;

        Task(Runnable action, long dueAt, long number) {
            super(action, true);
            this.dueAt = dueAt;
            this.number = number;
        }

        @Override
        protected void setException(Throwable failure) {
            throw new IllegalStateException("A scheduled task failed", failure);
        }

        @Override
        protected void done() {
            synchronized (ManualScheduler.this) {
                tasks.remove(this);
            }
        }
    }
}
