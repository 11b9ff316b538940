package io.namedlocks.internal.leaders;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockRequest;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.spi.LockNames;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One candidate's cycle: stand, lead, retire, stand again.
 *
 * <p>Listeners are called only by steps, which run one at a time on the registry's executor. A step does whatever the state
 * calls for, so one that an {@link Error} has cut short or prevented is simply made later. The monitor guards
 * {@link #withdrawn} against a request or a term that begins at that moment, and is never held while a listener runs.
 * A term is over for {@link #isLeader()} before its lock is released, so two candidates never both say yes.
 */
final class Candidate implements Leadership {
    private static final System.Logger LOG = System.getLogger(Leadership.class.getName());
    private static final long PAUSE_AFTER_FAILURE = TimeUnit.SECONDS.toNanos(1);

    private final Elections elections;
    private final Engine engine;
    private final String name;
    private final LockRequest request;
    private final LeadershipListener listener;
    private final AtomicReference<@Nullable Thread> stepping = new AtomicReference<>();
    private @Nullable CompletableFuture<HeldLock> standing;
    private long standAt;
    private boolean withdrawn;
    private boolean troubled;
    private volatile @Nullable Term term;
    private volatile boolean stepDue;

    /** Set before anything that an {@link Error} could cut short, so that a step finishes the closing. */
    volatile boolean closed;

    private static final class Term {
        final HeldLock lock;
        final CompletableFuture<Void> released = new CompletableFuture<>();
        final List<LeadershipListener> told = new ArrayList<>();
        volatile boolean over;
        volatile boolean retired;
        boolean failed;

        Term(HeldLock lock) {
            this.lock = lock;
        }

        void release() {
            lock.closeAsync().thenRun(() -> released.complete(null));
        }
    }

    Candidate(Elections elections, String name, LockRequest request, LeadershipListener listener) {
        this.elections = elections;
        this.engine = elections.engine;
        this.name = name;
        this.request = request.owner("candidate");
        this.listener = listener;
        this.standAt = engine.scheduler().nanoTime();
    }

    synchronized void stand() {
        if (mayStand()) {
            standing = request.acquireAsync();
            var unused = standing.whenComplete((lock, failure) -> {
                takeOutcome();
                stepSoon();
            });
        }
    }

    private boolean mayStand() {
        Term last = term;
        return !withdrawn
                && standing == null
                && (last == null || last.retired)
                && engine.scheduler().nanoTime() - standAt >= 0;
    }

    /** Begins a term if the request has been granted, and a pause if it has failed. */
    private synchronized void takeOutcome() {
        if (withdrawn || standing == null || !standing.isDone()) {
            return;
        }
        try {
            Term begun = new Term(standing.join());
            begun.lock.lost().thenAccept(loss -> {
                stepSoon();
                LOG.log(Level.WARNING, "No longer the leader of " + LockNames.quote(name) + ": " + loss.reason());
            });
            term = begun;
            troubled = false;
        } catch (CompletionException failure) {
            if (!troubled) {
                LOG.log(
                        Level.WARNING,
                        "Can't stand in election " + LockNames.quote(name) + " and will keep trying",
                        failure.getCause());
            }
            troubled = true;
            standAt = engine.scheduler().nanoTime() + PAUSE_AFTER_FAILURE;
        }
        stepDue = true;
        standing = null;
    }

    /** Ends a pause, and makes up for a step that did not run. */
    void stepIfDue() {
        if (stepping.get() == null && isStepDue()) {
            stepSoon();
        }
    }

    private synchronized boolean isStepDue() {
        Term last = term;
        return stepDue
                || closed
                || mayStand()
                || (standing != null && standing.isDone())
                || (last != null && !last.retired && !isLeading(last));
    }

    void stepSoon() {
        stepDue = true;
        engine.execute(() -> {
            while (stepDue && stepping.compareAndSet(null, Thread.currentThread())) {
                try {
                    stepDue = false;
                    step();
                } catch (Error cutShort) {
                    stepDue = true;
                    return;
                } finally {
                    stepping.set(null);
                }
            }
        });
    }

    private void step() {
        boolean closing = closed;
        if (closing) {
            withdraw();
        }
        takeOutcome();
        Term present = term;
        if (present != null && !present.retired) {
            if (closing) {
                end(present);
            }
            announce(present);
            if (!isLeading(present)) {
                retire(present);
            }
        }
        stand();
        if (closing) {
            elections.candidates.remove(this);
        }
    }

    /** Tells a term to the listeners that have not heard of it. The candidate's own, which may block, is last. */
    private void announce(Term present) {
        List<LeadershipListener> all = new ArrayList<>(elections.observers);
        all.add(listener);
        for (LeadershipListener next : all) {
            if (isLeading(present) && !present.told.contains(next)) {
                present.told.add(next);
                if (!tell(() -> next.elected(this, present.lock.token()))) {
                    present.failed = true;
                    end(present);
                }
            }
        }
    }

    /** Gives the listeners until the end of the grace period to stop. */
    private synchronized void end(Term ending) {
        if (!ending.over) {
            ending.over = true;
            engine.scheduler()
                    .unlessDone(ending.released, TimeUnit.NANOSECONDS.convert(elections.grace), ending::release);
            stepSoon();
        }
    }

    private void retire(Term ending) {
        ending.over = true;
        while (!ending.told.isEmpty()) {
            LeadershipListener told = ending.told.remove(0);
            tell(() -> told.revoked(this, ending.lock.token()));
        }
        ending.release();
        synchronized (this) {
            standAt = engine.scheduler().nanoTime() + (ending.failed ? PAUSE_AFTER_FAILURE : 0);
            ending.retired = true;
        }
    }

    private boolean tell(Runnable call) {
        try {
            call.run();
            return true;
        } catch (Throwable failure) {
            LOG.log(Level.ERROR, "A listener of election " + LockNames.quote(name) + " failed", failure);
            return false;
        }
    }

    /** Gives up the place in the queue, and never stands again. */
    synchronized void withdraw() {
        withdrawn = true;
        if (standing != null && !standing.cancel(false) && !standing.isCompletedExceptionally()) {
            standing.join().closeAsync();
        }
        standing = null;
    }

    /** Ends the term, if there is one, and returns the wait for its release. */
    Runnable stepDown() {
        Term present = term;
        if (present == null) {
            return () -> {};
        }
        end(present);
        long limit = Math.min(TimeUnit.NANOSECONDS.convert(elections.grace), Long.MAX_VALUE / 2)
                + Futures.LAST_LIMIT_OF_RELEASE;
        return stepping.get() == Thread.currentThread() ? () -> {} : () -> Futures.awaitEnd(present.released, limit);
    }

    @Override
    public void resign() {
        stepDown().run();
    }

    @Override
    public void close() {
        closed = true;
        withdraw();
        resign();
        elections.candidates.remove(this);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isLeader() {
        Term present = term;
        return present != null && isLeading(present);
    }

    private static boolean isLeading(Term term) {
        return !term.over && term.lock.isHeld();
    }

    @Override
    public long term() {
        Term last = term;
        return last == null ? 0 : last.lock.token();
    }

    @Override
    public String toString() {
        return "Leadership[" + LockNames.quote(name) + (isLeader() ? ", leading in term " + term() : "") + "]";
    }
}
