package io.namedlocks.spring.internal.observe;

import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockAdmin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Counts this node's holds and waiters when a gauge is read, so that taking a lock pays nothing for the gauges. */
final class Activity {
    /** A scrape reads three gauges a tag. Past this many holds and waiters they share one count. */
    private static final int MANY = 1_000;

    private static final long SHARED_FOR = TimeUnit.SECONDS.toNanos(1);

    record Count(int held, int waiting, long oldestNanos) {
        static final Count NONE = new Count(0, 0, 0);

        Count plus(Count other) {
            return new Count(held + other.held, waiting + other.waiting, Math.max(oldestNanos, other.oldestNanos));
        }
    }

    private record Census(Map<String, Count> byTag, long takenAt) {}

    private final LockAdmin admin;
    private final NameTags tags;
    private volatile @Nullable Census shared;

    Activity(LockAdmin admin, NameTags tags) {
        this.admin = admin;
        this.tags = tags;
    }

    Count of(String tag) {
        Census census = shared;
        if (census == null || System.nanoTime() - census.takenAt() > SHARED_FOR) {
            List<ActiveRequest> holds = admin.activity();
            Map<String, Count> byTag = new HashMap<>();
            for (ActiveRequest hold : holds) {
                byTag.merge(
                        tags.of(hold),
                        hold.isHeld() ? new Count(1, 0, hold.ageNanos()) : new Count(0, hold.isWaiting() ? 1 : 0, 0),
                        Count::plus);
            }
            census = new Census(byTag, System.nanoTime());
            shared = holds.size() > MANY ? census : null;
        }
        return census.byTag().getOrDefault(tag, Count.NONE);
    }
}
