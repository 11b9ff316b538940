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
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One candidate's cycle: stand, lead, retire, stand again.
 *
 * <p>Listeners are called only by steps, which run one after another on the registry's executor. The monitor guards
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
    private CompletableFuture<?> lastStep = CompletableFuture.completedFuture(null);
    private @Nullable Future<?> standing;
    private boolean withdrawn;
    private boolean troubled;
    private volatile @Nullable Term term;
    private volatile @Nullable Thread stepping;

    private static final class Term {
        final HeldLock lock;
        final CompletableFuture<Void> released = new CompletableFuture<>();
        final List<LeadershipListener> told = new ArrayList<>();
        volatile boolean over;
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
    }

    synchronized void stand() {
        if (!withdrawn) {
            CompletableFuture<HeldLock> asked = request.acquireAsync();
            standing = asked;
            var unused = asked.whenComplete((lock, failure) -> {
                if (failure == null) {
                    begin(lock);
                } else {
                    couldNotStand(Futures.unwrap(failure));
                }
            });
        }
    }

    private synchronized void couldNotStand(Throwable failure) {
        if (!withdrawn && !troubled) {
            LOG.log(
                    Level.WARNING,
                    "Can't stand in election " + LockNames.quote(name) + " and will keep trying",
                    failure);
        }
        troubled = true;
        standLater();
    }

    private synchronized void standLater() {
        if (!withdrawn) {
            standing = engine.scheduler().schedule(this::stand, PAUSE_AFTER_FAILURE);
        }
    }

    private synchronized void begin(HeldLock lock) {
        if (withdrawn) {
            lock.closeAsync();
            return;
        }
        Term begun = new Term(lock);
        term = begun;
        troubled = false;
        announce();
        lock.lost().thenAccept(loss -> {
            LOG.log(Level.WARNING, "No longer the leader of " + LockNames.quote(name) + ": " + loss.reason());
            end(begun);
        });
    }

    /** Tells the present term to the listeners that have not heard of it. The candidate's own, which may block, is last. */
    void announce() {
        step(() -> {
            Term present = term;
            List<LeadershipListener> all = new ArrayList<>(elections.observers);
            all.add(listener);
            for (LeadershipListener next : all) {
                if (present != null && isLeading(present) && !present.told.contains(next)) {
                    present.told.add(next);
                    if (!tell(() -> next.elected(this, present.lock.token()))) {
                        present.failed = true;
                        end(present);
                    }
                }
            }
        });
    }

    private synchronized void end(Term ending) {
        if (ending.over) {
            return;
        }
        ending.over = true;
        Future<?> limit = engine.scheduler().schedule(ending::release, TimeUnit.NANOSECONDS.convert(elections.grace));
        step(() -> {
            ending.told.forEach(told -> tell(() -> told.revoked(this, ending.lock.token())));
            limit.cancel(false);
            ending.release();
            if (ending.failed) {
                standLater();
            } else {
                stand();
            }
        });
    }

    private synchronized void step(Runnable work) {
        lastStep = lastStep.thenRunAsync(
                () -> {
                    stepping = Thread.currentThread();
                    work.run();
                    stepping = null;
                },
                engine::execute);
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
        if (standing != null) {
            standing.cancel(false);
        }
    }

    /** Ends the term, if there is one, and returns the wait for its release. */
    Runnable stepDown() {
        Term present = term;
        if (present == null) {
            return () -> {};
        }
        end(present);
        return stepping == Thread.currentThread() ? () -> {} : present.released::join;
    }

    @Override
    public void resign() {
        stepDown().run();
    }

    @Override
    public void close() {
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
