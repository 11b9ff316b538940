package io.namedlocks.internal.cluster;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A timer that makes one change under the {@link Node}'s monitor, at the earliest time that it has been set for. */
final class Alarm {
    private final Node node;
    private final Runnable change;
    private @Nullable Future<?> timer;
    private long dueAt;

    Alarm(Node node, Runnable change) {
        this.node = node;
        this.change = change;
    }

    /** A timer that is long overdue has met an error, and is replaced. */
    void setFor(long at, long now) {
        Future<?> earlier = timer;
        if (earlier == null || at - dueAt < 0 || now - dueAt > Timing.TICK) {
            timer = node.scheduler.schedule(() -> node.locked(this::ring), at - now);
            dueAt = at;
            if (earlier != null) {
                earlier.cancel(false);
            }
        }
    }

    private void ring() {
        timer = null;
        change.run();
    }
}
