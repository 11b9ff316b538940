package io.namedlocks;

import java.util.List;

/**
 * Holders and waiters, ordered by name. Each name is read at one instant; different names may be read at different ones.
 *
 * @param held the holders
 * @param pending the waiters, those of one name in queue order
 */
public record LockSnapshot(List<LockInfo> held, List<LockInfo> pending) {
    /** Copies the lists. */
    public LockSnapshot {
        held = List.copyOf(held);
        pending = List.copyOf(pending);
    }
}
