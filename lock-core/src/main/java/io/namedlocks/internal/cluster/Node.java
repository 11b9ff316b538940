package io.namedlocks.internal.cluster;

import io.namedlocks.internal.engine.Base64Text;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.LockStore;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one cluster node share. Its monitor guards all of them but the {@link Lease}.
 *
 * <p>Nothing is called out from under the monitor. Announcements and calls to the store are noted with {@link #later},
 * and {@link #locked} runs them afterwards, on the thread that caused them. So a caller sends its own write, and a reply
 * wakes its waiter, with no thread in between.
 */
final class Node {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());

    final LockStore store;
    final StoreCalls calls;
    final Timing timing;
    final Scheduler scheduler;
    final String encodedName;
    final Map<String, ClusterQueue> names = new HashMap<>();
    final Writer writer;
    final Poller poller;

    /** The session that the entries in {@link #names} were written under. */
    @Nullable
    Session session;

    private List<Runnable> deferred = new ArrayList<>();
    private long entries;

    Node(LockStore store, String name, Timing timing, Scheduler scheduler) {
        this.store = store;
        this.timing = timing;
        this.scheduler = scheduler;
        this.calls = new StoreCalls(store, timing, scheduler);
        this.encodedName = Base64Text.encode(name);
        this.writer = new Writer(this);
        this.poller = new Poller(this);
    }

    /** Makes a change under the monitor, runs what it deferred, and sends what it left to write. */
    void locked(Runnable change) {
        apply(change).forEach(Node::runSafely);
        writer.flush();
    }

    /** As {@link #locked}, but sends first: the store then works on the next write while this one's waiters are woken. */
    void answered(Runnable change) {
        List<Runnable> work = apply(change);
        try {
            writer.flush();
        } finally {
            work.forEach(Node::runSafely);
        }
    }

    private synchronized List<Runnable> apply(Runnable change) {
        change.run();
        return takeDeferred();
    }

    /** As {@link #locked}, with a result. */
    <T> T compute(Supplier<T> change) {
        List<T> result = new ArrayList<>(1);
        locked(() -> result.add(change.get()));
        return result.get(0);
    }

    void later(Runnable work) {
        deferred.add(work);
    }

    List<Runnable> takeDeferred() {
        if (deferred.isEmpty()) {
            return List.of();
        }
        List<Runnable> work = deferred;
        deferred = new ArrayList<>();
        return work;
    }

    /** One announcement that fails must not swallow the others. */
    static void runSafely(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            LOG.log(Level.ERROR, "A step of the lock engine failed", e);
        }
    }

    /** An entry id that has never been used, by any node. */
    String newEntryId(Session under) {
        return under.id + '_' + Long.toString(++entries, Character.MAX_RADIX);
    }

    ClusterQueue named(String name) {
        return names.computeIfAbsent(name, absent -> new ClusterQueue(this, absent));
    }
}
