package io.namedlocks.spring.leaders;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A scheduler whose timers fire a given time after the full second. Their ticks do nothing until it is opened. */
@SuppressWarnings("serial") // never serialized
final class OffsetScheduler extends ThreadPoolTaskScheduler {
    private final Duration offset;
    private final Set<Runnable> running = ConcurrentHashMap.newKeySet();
    private volatile boolean open;

    OffsetScheduler(Duration offset, Duration clockError) {
        this.offset = offset;
        setClock(Clock.offset(Clock.systemUTC(), clockError));
        setPoolSize(4);
    }

    void open() {
        open = true;
    }

    private Runnable gated(Runnable task) {
        return () -> {
            running.add(task);
            try {
                if (open) {
                    task.run();
                }
            } finally {
                running.remove(task);
            }
        };
    }

    /** Starts no more ticks, and waits for the end of all but those of one method. */
    void restBut(String method) throws InterruptedException {
        open = false;
        while (!running.stream().allMatch(task -> task.toString().endsWith(method))) {
            Thread.sleep(1);
        }
    }

    private Instant firstTick() {
        return getClock()
                .instant()
                .truncatedTo(ChronoUnit.SECONDS)
                .plusSeconds(1)
                .plus(offset);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        return super.schedule(
                gated(task), context -> trigger.nextExecution(context).plus(offset));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(gated(task), firstTick(), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return super.scheduleWithFixedDelay(gated(task), firstTick(), delay);
    }
}
