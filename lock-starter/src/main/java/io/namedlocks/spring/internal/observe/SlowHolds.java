package io.namedlocks.spring.internal.observe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.namedlocks.NamedLockException;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.StoreStatus;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Logs each slow hold once, while it lasts. It looks through this node's holds at the moment when the oldest could turn
 * slow, so taking a lock pays nothing for it.
 */
final class SlowHolds implements Runnable {
    private static final Log LOG = LogFactory.getLog("io.namedlocks.SlowHolds");
    private static final long MIN_PAUSE = MILLISECONDS.toNanos(50);
    private static final long MAX_PAUSE = MILLISECONDS.toNanos(5_000);

    /** With very many holds, the pause is this many times as long as the look. */
    private static final int IDLE_FACTOR = 20;

    private static final int LOGGED_AT_ONCE = 20;

    private final LockAdmin admin;
    private final long limit;
    private final DeclaredLockChecks checks;
    private final ScheduledExecutorService timer;
    private Set<ActiveRequest> reported = Set.of();

    SlowHolds(LockAdmin admin, Duration limit, DeclaredLockChecks checks, ScheduledExecutorService timer) {
        this.admin = admin;
        this.limit = NANOSECONDS.convert(limit);
        this.checks = checks;
        this.timer = timer;
    }

    /** Looks once, and schedules the next look. */
    @Override
    public void run() {
        long pause = MAX_PAUSE;
        try {
            pause = look();
        } finally {
            var unused = timer.schedule(this, pause, NANOSECONDS);
        }
    }

    private long look() {
        long start = System.nanoTime();
        var holds = admin.activity();
        long leastPause = Math.max(MIN_PAUSE, Math.min(MAX_PAUSE, IDLE_FACTOR * (System.nanoTime() - start)));
        long untilNext = Math.min(limit, MAX_PAUSE);
        Set<ActiveRequest> slow = new HashSet<>();
        int fresh = 0;
        for (ActiveRequest hold : holds) {
            long age = hold.isHeld() ? hold.ageNanos() : 0;
            if (age <= limit) {
                untilNext = Math.min(untilNext, limit - age);
                continue;
            }
            slow.add(hold);
            checks.usageOf(hold).ifPresent(usage -> usage.longest.accumulate(age));
            if (!reported.contains(hold) && ++fresh <= LOGGED_AT_ONCE) {
                LOG.warn(describe(hold, age));
            }
        }
        if (fresh > LOGGED_AT_ONCE) {
            LOG.warn((fresh - LOGGED_AT_ONCE) + " more holds have outlasted named-locks.slow-hold at the same time");
        }
        reported = slow;
        return Math.max(leastPause, untilNext);
    }

    private String describe(ActiveRequest hold, long age) {
        return "Slow hold: " + LockNames.quote(hold.owner()) + " has held lock " + LockNames.quote(hold.names())
                + " for "
                + LockNames.duration(age) + ", and named-locks.slow-hold is " + LockNames.duration(limit) + "; "
                + waitersFor(hold.name()) + " waiting. " + whereIs(hold);
    }

    /** A holder's node hears nothing of other nodes' waiters, so this asks the store, unless that is known to be failing. */
    private String waitersFor(String name) {
        try {
            if (admin.storeStatus().map(StoreStatus::failure).isEmpty()) {
                return Integer.toString(admin.queues(LockAdmin.Kind.LOCK, name, "", 1).stream()
                        .filter(queue -> queue.name().equals(name))
                        .mapToInt(queue -> queue.pending().size())
                        .sum());
            }
        } catch (NamedLockException e) {
            LOG.debug("Could not count the waiters of a slow hold", e);
        }
        return "an unknown number";
    }

    private static String whereIs(ActiveRequest hold) {
        Thread thread = hold.thread();
        if (thread == null) {
            return "It is an async hold or a detached handle, which has no thread.";
        }
        String name = "Its thread " + LockNames.quote(LockNames.of(thread));
        StackTraceElement[] stack = thread.getStackTrace();
        return thread.isAlive()
                ? Arrays.stream(stack)
                        .map(frame -> System.lineSeparator() + "\tat " + frame)
                        .collect(Collectors.joining("", name + " is " + thread.getState(), ""))
                : name + " has ended without closing the handle.";
    }
}
