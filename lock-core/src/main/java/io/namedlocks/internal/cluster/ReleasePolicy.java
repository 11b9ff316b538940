package io.namedlocks.internal.cluster;

import io.namedlocks.spi.LockNames;
import io.namedlocks.store.Entry;
import io.namedlocks.store.LockStore;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * Decides which releases are lazy: the caller goes on at once, and the removal follows. If nobody else wants the name, it even
 * waits for the node's next write. A lazy entry makes an "if available" request ask before it skips (see {@link Doubt}). So a
 * name's releases are confirmed for a while after somebody has asked, and so is that of a hold which has lasted. Guarded by
 * the {@link Node}'s monitor.
 */
final class ReleasePolicy {

    private static final int BITS = 1 << 16;
    private static final int TICKS_A_GENERATION = 200;

    /** Without wake-ups nobody can ask, so a request in doubt waits this long. */
    private static final int LAZY_TICKS_WITHOUT_WAKE_UPS = 2;

    private static final int LAZY_TICKS = 20;

    /** Among this many tickets of one node, few releases wait for the store, and many entries would have to be rewritten. */
    private static final int CROWD = 64;

    /** Entries whose nodes have not answered, each with the time until which it is not asked about again. */
    private final Map<String, Long> silent = new HashMap<>();

    private final Set<ClusterTicket> lazy = new LinkedHashSet<>();

    /** The names on which another node was seen. */
    final RecentNames contested = new RecentNames();

    /** The names about which another node has asked. */
    final RecentNames asked = new RecentNames();

    boolean confirmsAll;

    private int tick;

    /** For how long no other node has asked about any name, up to a generation. */
    private int quietTicks = TICKS_A_GENERATION;

    /** Names by their hashes, for ten to twenty seconds. One that only shares a bit with them is merely slower. */
    static final class RecentNames {
        private BitSet newer = new BitSet();
        private BitSet older = new BitSet();

        private static int bitOf(String name) {
            return (name.hashCode() * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(BITS - 1);
        }

        void add(String name) {
            newer.set(bitOf(name));
        }

        boolean contains(String name) {
            return newer.get(bitOf(name)) || older.get(bitOf(name));
        }

        private void age() {
            older = newer;
            newer = new BitSet();
        }
    }

    /**
     * The library's own requests, for rounds and saves, are usually met by more of their kind. So may "if available" requests be,
     * whose names often come only once: they are lazy only where asking is quick, and while nobody asks. A lone request for
     * a contested name gains only on a quick store: on a database its release would be under way when the next taker's write comes.
     *
     * @param others how many other tickets this node has for the name
     */
    void choose(ClusterTicket ticket, int others, LockStore store) {
        String name = ticket.name();
        ticket.lazy = !confirmsAll
                && others < CROWD
                && (!ticket.isTry() || isQuiet(ticket, store))
                && !ticket.isThief()
                && !name.startsWith(LockNames.RESERVED)
                && !asked.contains(name)
                && (others > 0 || !contested.contains(name) || (store.deliversWakeUps() && store.pipelinesWrites()));
        if (ticket.lazy) {
            ticket.enqueuedIn = tick;
            lazy.add(ticket);
        }
    }

    /** A request with several names may yet be skipped, and then has them all given back by the time it returns. */
    private boolean isQuiet(ClusterTicket attempt, LockStore store) {
        return store.deliversWakeUps() && quietTicks >= TICKS_A_GENERATION && attempt.next() == null && !attempt.early;
    }

    void noteQuestion() {
        quietTicks = 0;
    }

    void forget(ClusterTicket ticket) {
        if (ticket.lazy) {
            lazy.remove(ticket);
        }
    }

    void tick(long now, boolean wakeUps) {
        silent.values().removeIf(until -> now - until > 0);
        quietTicks = Math.min(quietTicks + 1, TICKS_A_GENERATION);
        if (++tick % TICKS_A_GENERATION == 0) {
            contested.age();
            asked.age();
        }
        int limit = wakeUps ? LAZY_TICKS : LAZY_TICKS_WITHOUT_WAKE_UPS;
        while (!lazy.isEmpty() && tick - lazy.iterator().next().enqueuedIn >= limit) {
            ClusterTicket oldest = lazy.iterator().next();
            lazy.remove(oldest);
            if (oldest.queue != null) {
                oldest.queue.confirmReleaseOf(oldest);
            }
        }
    }

    boolean isSilent(Entry entry) {
        return silent.containsKey(entry.id());
    }

    void noAnswerFor(Collection<String> entryIds, long until) {
        entryIds.forEach(id -> silent.put(id, until));
    }
}
