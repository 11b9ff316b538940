package io.namedlocks.internal.documents;

import io.namedlocks.internal.time.Scheduler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The persistent locks that this node saw last, which a provisional lock must not override. */
final class KnownLocks {
    private static final int MAX_KNOWN = 10_000;

    private record Sighting(DocumentEntry entry, long storeMillis, long nanos) {}

    private final Map<String, Sighting> sightings = new LinkedHashMap<>();
    private final Scheduler clock;

    KnownLocks(Scheduler clock) {
        this.clock = clock;
    }

    synchronized void note(DocumentState state) {
        DocumentEntry current = state.current();
        sightings.remove(state.id());
        if (current != null && current.kind() == DocumentEntry.Kind.LOCK) {
            sightings.put(state.id(), new Sighting(current, state.now(), clock.nanoTime()));
            if (sightings.size() > MAX_KNOWN) {
                sightings.remove(sightings.keySet().iterator().next());
            }
        }
    }

    synchronized void removed(String id, List<String> entryIds) {
        sightings.computeIfPresent(
                id, (same, seen) -> entryIds.contains(seen.entry().id()) ? null : seen);
    }

    /** The lock that was last seen, unless it must have expired since. */
    synchronized @Nullable Checkout of(String id) {
        Sighting seen = sightings.get(id);
        if (seen == null) {
            return null;
        }
        long now = seen.storeMillis() + TimeUnit.NANOSECONDS.toMillis(clock.nanoTime() - seen.nanos());
        return seen.entry().checkout().hasExpired(now) ? null : seen.entry().checkout();
    }

    synchronized void clear() {
        sightings.clear();
    }
}
