package io.namedlocks.internal.engine;

import io.namedlocks.DeadlockException;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds cycles among this node's threads. A thread comes here only once its wait has lasted, and again whenever it moves
 * on to another name; the last member to come sees the cycle and fails itself.
 *
 * <p>A blocked request has no turn until present holders of its name leave, whoever waits in between. So the only edges
 * are from a waiter to the threads of those holders. A cycle counts when two passes in a row find it: a wait that has
 * ended never resumes, so between the passes all of its edges existed at once.
 */
public final class Deadlocks {
    private final Map<Thread, Hold> waiting = new ConcurrentHashMap<>();
    private final LockTable table;

    Deadlocks(LockTable table) {
        this.table = table;
    }

    /** The blocking requests whose waits have lasted. */
    public Collection<Hold> waiters() {
        return waiting.values();
    }

    /** Enters the calling thread as a waiter, and fails its hold if that closes a cycle. */
    void check(Hold hold) {
        waiting.put(Thread.currentThread(), hold);
        Ticket start = hold.awaited();
        if (start == null || cycleThrough(start).isEmpty()) {
            return;
        }
        synchronized (this) { // One at a time, or two members could each fail themselves.
            List<Ticket> before = List.of();
            List<Ticket> cycle = cycleThrough(start);
            while (!cycle.isEmpty() && !cycle.equals(before)) {
                before = cycle;
                cycle = cycleThrough(start);
            }
            if (!cycle.isEmpty()) {
                hold.fail(
                        Messages.deadlock(cycle.stream().map(Deadlocks::member).toList()));
            }
        }
    }

    /** As {@link ActiveRequest#blockers}. */
    Set<Thread> blockersOf(Hold waiter) {
        Set<Thread> blockers = new HashSet<>();
        Deque<Hold> waits = new ArrayDeque<>(List.of(waiter));
        while (!waits.isEmpty()) {
            Ticket awaited = waits.remove().awaited();
            for (Ticket holder : awaited == null ? List.<Ticket>of() : table.holders(awaited.name)) {
                Thread thread = holder.hold.handle instanceof AsyncScope body ? body.stepThread : holder.hold.thread;
                if (thread != null && blockers.add(thread)) {
                    Optional.ofNullable(waiting.get(thread)).ifPresent(waits::add);
                }
            }
        }
        return blockers;
    }

    void forget() {
        waiting.remove(Thread.currentThread());
    }

    private List<Ticket> cycleThrough(Ticket start) {
        return Cycles.deadlock(start, this::blockers, table::permitsUpTo);
    }

    private List<Cycles.Blocker<Ticket>> blockers(Ticket waiter) {
        List<Cycles.Blocker<Ticket>> blockers = new ArrayList<>();
        for (Ticket holder : table.holders(waiter.name)) {
            Thread thread = holder.hold.thread();
            Hold wait = thread == null ? null : waiting.get(thread);
            Ticket ticket = wait == null ? null : wait.awaited();
            if (ticket != null) {
                blockers.add(new Cycles.Blocker<>(ticket, holder.permits()));
            }
        }
        return blockers.isEmpty() || table.isBlocked(waiter) ? blockers : List.of();
    }

    /** A blocking request's ticket as a member of a cycle. */
    public static DeadlockException.Member member(Ticket waiter) {
        return member(waiter.hold, waiter.name);
    }

    static DeadlockException.Member member(Hold hold, String name) {
        Thread thread = hold.thread();
        return new DeadlockException.Member(
                hold.engine().nodeName(), thread == null ? hold.owner() : LockNames.of(thread), name);
    }
}
