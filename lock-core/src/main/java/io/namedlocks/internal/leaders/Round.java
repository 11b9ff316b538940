package io.namedlocks.internal.leaders;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockBody;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.internal.engine.ThreadHolds;
import io.namedlocks.internal.leaders.RoundStore.View;
import io.namedlocks.spi.LockNames;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One node's part in a round. A lock keeps rounds from overlapping, and a record keeps a period from being run twice.
 *
 * <p>A call reads the record, and goes for the lock only if a round is due: a skip costs one read, and never gets in
 * the way of a node that has work to do. Under the lock it claims the period by compare-and-set <em>before</em> the body
 * runs, so a round that fails or dies is not repeated.
 */
public final class Round {
    static final String LOCK_KIND = "round:";
    private static final System.Logger LOG = System.getLogger(Round.class.getName());

    private final Engine engine;
    private final Request request;
    private final Schedule schedule;
    private final RoundStore ledger;
    private final AtomicLong lastCall;

    /** The last slot that this node claimed. */
    private volatile long ownSlot = -1;

    Round(Engine engine, Request request, Schedule schedule, RoundStore ledger) {
        this.engine = engine;
        this.request = request;
        this.schedule = schedule;
        this.ledger = ledger;
        this.lastCall = new AtomicLong(engine.scheduler().nanoTime());
    }

    /**
     * Runs the body on this thread if a round is due and none is running, and else skips it.
     *
     * @throws io.namedlocks.LockStoreException if the store can't tell; the body has not run
     */
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> run(LockBody<T, E> body) throws E {
        if (engine.isClosed()) {
            throw aborted("the registry is shutting down", null);
        }
        if (isRunningOnThisThread()) {
            return Attempt.skip();
        }
        awaitImminentInstant();
        Call call = new Call();
        View seen = Futures.await(ledger.read());
        if (call.claimFor(seen) == null) {
            return Attempt.skip();
        }
        try {
            Attempt<Attempt<T>> locked = request.callIfAvailable(lock -> call.runIfClaimed(seen, lock, body));
            return locked.skipped() ? Attempt.skip() : locked.value();
        } finally {
            call.awaitEndNoted();
        }
    }

    /** A request from inside the body would re-enter its lock. */
    private boolean isRunningOnThisThread() {
        String lockName = LockNames.RESERVED + LOCK_KIND + ledger.name;
        return ThreadHolds.scopes().stream()
                .anyMatch(hold -> hold.engine() == engine && hold.name().equals(lockName));
    }

    private void awaitImminentInstant() {
        Timetable timetable = schedule.timetable();
        long earliness = timetable == null ? 0 : timetable.earliness();
        try {
            if (earliness > 0) {
                Thread.sleep(earliness + 1);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw aborted("its thread was interrupted", e);
        }
    }

    private LockAbortedException aborted(String why, @Nullable Throwable cause) {
        return new LockAbortedException(
                "Round " + LockNames.quote(ledger.name) + " was not run, because " + why, cause);
    }

    /** When a round last ended well on any node, as far as this one has seen; each call and {@link #refresh} looks. */
    public @Nullable Instant lastSuccess() {
        return RoundInfo.instant(ledger.lastSuccess.get());
    }

    /** Reads the record in the background, for {@link #lastSuccess}. */
    public CompletableFuture<?> refresh() {
        return ledger.read();
    }

    private final class Call {
        final long calledAt = engine.scheduler().nanoTime();
        final long quiet = TimeUnit.NANOSECONDS.toMillis(calledAt - lastCall.getAndSet(calledAt));
        CompletableFuture<?> endNoted = CompletableFuture.completedFuture(null);

        /** The record that claims all that is due now, or null if nothing is. */
        @Nullable
        RoundRecord claimFor(View seen) {
            RoundRecord last = seen.last();
            Timetable timetable = schedule.timetable();
            Interval interval = schedule.interval();
            long now = ledger.now(seen);
            long instant =
                    timetable == null ? 0 : timetable.latest(timetable.clock().millis());
            boolean own = last.slot() == ownSlot;
            long slot = interval != null && interval.isDue(last, now, own, quiet)
                    ? interval.slotOf(last, seen.storeTimeAt(calledAt), own)
                    : last.slot();
            if (instant <= last.instant() && slot == last.slot() && (timetable != null || interval != null)) {
                return null;
            }
            return new RoundRecord(
                    UUID.randomUUID().toString(),
                    engine.nodeName(),
                    Math.max(instant, last.instant()),
                    slot,
                    slot == last.slot() ? last.slotBegan() : now,
                    now,
                    0,
                    last.succeeded(),
                    schedule.period().toMillis());
        }

        <T extends @Nullable Object, E extends Throwable> Attempt<T> runIfClaimed(
                View before, HeldLock lock, LockBody<T, E> body) throws E {
            View seen = before;
            for (RoundRecord claim = claimFor(seen); claim != null; claim = claimFor(seen)) {
                boolean takesSlot = claim.slot() != seen.last().slot();
                seen = Futures.await(ledger.replace(seen, claim));
                // Not the edit's outcome: an edit that was sent twice is refused by its own first copy.
                if (seen.last().claim().equals(claim.claim())) {
                    ownSlot = takesSlot ? claim.slot() : ownSlot;
                    return Attempt.of(runClaimed(withLatestInstant(seen), lock, body));
                }
            }
            return Attempt.skip();
        }

        /** If the next instant came while the claim was on its way, the round takes that too, or both would run in it. */
        private View withLatestInstant(View claimed) {
            RoundRecord again = claimFor(claimed);
            if (again == null || again.instant() == claimed.last().instant()) {
                return claimed;
            }
            View after = Futures.await(ledger.replace(claimed, again));
            return after.last().claim().equals(again.claim()) ? after : claimed;
        }

        /** The note of the end is sent ahead of the release, and awaited after it, so that it can't fail the round. */
        private <T extends @Nullable Object, E extends Throwable> T runClaimed(
                View claimed, HeldLock lock, LockBody<T, E> body) throws E {
            boolean success = false;
            try {
                lock.checkHeld();
                T result = body.apply(lock);
                success = lock.isHeld();
                return result;
            } finally {
                endNoted = ledger.end(claimed, success);
            }
        }

        void awaitEndNoted() {
            try {
                endNoted.join();
            } catch (CompletionException e) {
                LOG.log(
                        Level.WARNING,
                        "The end of round " + LockNames.quote(ledger.name) + " was not recorded",
                        e.getCause());
            }
        }
    }
}
