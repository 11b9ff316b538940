package io.namedlocks.internal.leaders;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockBody;
import io.namedlocks.LockStoreException;
import io.namedlocks.Round;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.internal.leaders.RoundStore.View;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.RoundListener;
import io.namedlocks.spi.RoundListener.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One call of a round. A lock keeps rounds from overlapping, and a record keeps a period from being run twice.
 *
 * <p>A call reads the record, and goes for the lock only if a round is due: a skip costs one read, and never gets in
 * the way of a node that has work to do. Under the lock it claims the period by compare-and-set <em>before</em> the body
 * runs, so a round that fails or dies is not repeated. Each step is a future, which a blocking call waits for.
 */
final class RoundCall implements Guard {
    private static final System.Logger LOG = System.getLogger(Round.class.getName());

    private final DefaultRound round;
    private final Rounds rounds;
    private final Engine engine;
    private final Request request;
    private final Guard lock;
    private final RoundStore store;
    private final long startedAt;
    private long calledAt;
    private long ownSlot = -1;
    private long quiet;
    private long dueIn;
    private volatile boolean began;

    RoundCall(DefaultRound round) {
        this.round = round;
        rounds = round.rounds();
        engine = rounds.engine;
        request = round.request();
        lock = request.guard(true);
        store = new RoundStore(round);
        startedAt = engine.scheduler().nanoTime();
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> call(LockBody<T, E> body) throws E {
        Outcome outcome = Outcome.ERROR;
        try {
            checkOpen();
            Optional<View> due = request.isRunningIn(null) ? Optional.empty() : rounds.await(readIfDue());
            Attempt<T> attempt = due.isEmpty()
                    ? Attempt.skip()
                    : lock.<Attempt<T>, E>call(held -> begin(held, rounds.await(claim(due.get())))
                                    ? Attempt.of(body.apply(held))
                                    : Attempt.skip())
                            .orElse(Attempt.skip());
            outcome = Outcome.SKIPPED;
            return attempt;
        } finally {
            reportUnlessBegun(outcome);
        }
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<Attempt<T>> callAsync(
            Caller caller, LockBody<? extends CompletionStage<T>, ?> body) {
        CompletableFuture<Attempt<T>> result = endedUnlessBegun(new CompletableFuture<>());
        boolean nested = caller.enclosing() != null && request.isRunningIn(caller.enclosing());
        var unused = CompletableFuture.runAsync(this::checkOpen, Runnable::run)
                .thenCompose(open -> nested ? CompletableFuture.completedFuture(Optional.<View>empty()) : readIfDue())
                .whenCompleteAsync((due, failure) -> {}, engine::execute)
                .thenCompose(due -> due.isEmpty() || result.isDone()
                        ? CompletableFuture.completedFuture(Attempt.<T>skip())
                        : lock.<Attempt<T>>callAsync(
                                        caller, held -> endedUnlessBegun(claimAndStart(held, due.get(), body)))
                                .thenApply(locked -> locked.orElse(Attempt.skip())))
                .whenComplete((attempt, failure) -> {
                    reportUnlessBegun(failure == null ? Outcome.SKIPPED : Outcome.ERROR);
                    if (failure == null) {
                        result.complete(attempt);
                    } else {
                        result.completeExceptionally(Futures.unwrap(failure));
                    }
                });
        return result;
    }

    /** A full heap can break the chain of stages before the body. Neither the caller nor the lock may then wait for ever. */
    private <T> CompletableFuture<T> endedUnlessBegun(CompletableFuture<T> stage) {
        Runnable end = () -> {
            if (!began) {
                stage.completeExceptionally(new LockStoreException(
                        "Round " + LockNames.quote(round.name()) + " did not begin in time", null));
            }
        };
        engine.scheduler().unlessDone(stage, 2 * rounds.lastLimit(), () -> engine.execute(end));
        return stage;
    }

    @SuppressWarnings("unchecked") // the body's stage has its result
    private <T extends @Nullable Object> CompletableFuture<Attempt<T>> claimAndStart(
            HeldLock held, View due, LockBody<? extends CompletionStage<T>, ?> body) {
        return claim(due)
                .whenCompleteAsync((claimed, failure) -> {}, engine::execute)
                .thenCompose(claimed -> begin(held, claimed)
                        ? Futures.start(LockScope.of(held), body).thenApply(value -> Attempt.of((T) value))
                        : CompletableFuture.completedFuture(Attempt.<T>skip()));
    }

    <T extends @Nullable Object, E extends Throwable> void callNow(LockBody<T, E> body) throws E {
        try {
            request.call(held -> {
                reportAtEnd(held, success -> null);
                return body.apply(held);
            });
        } finally {
            reportUnlessBegun(Outcome.ERROR);
        }
    }

    private void checkOpen() {
        if (engine.isClosed()) {
            throw new LockAbortedException(
                    "Round " + LockNames.quote(round.name()) + " was not run, because the registry is shutting down",
                    null);
        }
    }

    /** The record, if a round is due. A tick that comes just before its instant waits for that. */
    private CompletableFuture<Optional<View>> readIfDue() {
        Timetable timetable = round.schedule().timetable();
        long early = timetable == null ? 0 : timetable.earliness();
        Executor soon = early == 0
                ? Runnable::run
                : CompletableFuture.delayedExecutor(early + 1, TimeUnit.MILLISECONDS, Runnable::run);
        return CompletableFuture.runAsync(() -> calledAt = engine.scheduler().nanoTime(), soon)
                .thenCompose(now -> store.read())
                .thenApply(seen -> {
                    AtomicLong lastCall = rounds.ownSlots.get(
                            new Rounds.Slot(round.name(), seen.last().slot()));
                    if (lastCall != null) {
                        ownSlot = seen.last().slot();
                        quiet = TimeUnit.NANOSECONDS.toMillis(calledAt - lastCall.getAndSet(calledAt));
                    }
                    if (claimFor(seen) != null) {
                        return Optional.of(seen);
                    }
                    Interval interval = round.schedule().interval();
                    dueIn = interval == null ? 0 : Math.max(0, interval.dueAt(seen.last()) - store.now(seen));
                    return Optional.empty();
                });
    }

    /** The record that claims all that is due now, or null if nothing is. */
    private @Nullable RoundRecord claimFor(View seen) {
        RoundRecord last = seen.last();
        Timetable timetable = round.schedule().timetable();
        Interval interval = round.schedule().interval();
        long now = store.now(seen);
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
                round.period().toMillis());
    }

    /** The record with this call's claim, or nothing if no round is due after all. */
    private CompletableFuture<Optional<View>> claim(View seen) {
        RoundRecord claim = claimFor(seen);
        if (claim == null) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return store.replace(seen, claim).thenCompose(after -> {
            // Not the edit's outcome: an edit that was sent twice is refused by its own first copy.
            if (!after.last().claim().equals(claim.claim())) {
                return claim(after);
            }
            Interval interval = round.schedule().interval();
            if (interval != null && claim.slot() != seen.last().slot()) {
                ownSlot = claim.slot();
                rounds.claimed(
                        new Rounds.Slot(round.name(), ownSlot),
                        calledAt,
                        round.schedule().retention());
            }
            return withLatestInstant(after).thenApply(Optional::of);
        });
    }

    /** If the next instant came while the claim was on its way, the round takes that too, or both would run in it. */
    private CompletableFuture<View> withLatestInstant(View claimed) {
        RoundRecord again = claimFor(claimed);
        if (again == null || again.instant() == claimed.last().instant()) {
            return CompletableFuture.completedFuture(claimed);
        }
        return store.replace(claimed, again)
                .thenApply(after -> after.last().claim().equals(again.claim()) ? after : claimed);
    }

    /** Whether the body is to run. If so, its end is noted ahead of the release, and that can't fail the round. */
    private boolean begin(HeldLock held, Optional<View> claimed) {
        if (claimed.isEmpty()) {
            return false;
        }
        reportAtEnd(
                held,
                success -> store.end(claimed.get(), success).handle((view, failure) -> {
                    if (failure != null) {
                        LOG.log(
                                System.Logger.Level.WARNING,
                                "The end of round " + LockNames.quote(round.name()) + " was not recorded",
                                Futures.unwrap(failure));
                    }
                    return null;
                }));
        held.checkHeld();
        return true;
    }

    private void reportAtEnd(HeldLock held, Function<Boolean, @Nullable CompletableFuture<Void>> note) {
        began = true;
        Hold hold = Hold.of(held);
        hold.onRelease(this, () -> {
            CompletableFuture<Void> noted = note.apply(hold.succeeded());
            report(hold.succeeded() ? Outcome.SUCCESS : Outcome.FAILURE);
            return noted;
        });
    }

    private void reportUnlessBegun(Outcome outcome) {
        if (!began) {
            report(outcome);
        }
    }

    private void report(Outcome outcome) {
        rounds.listeners.tell(listener -> listener.callEnded(new RoundListener.Call(
                round.name(),
                round.label(),
                outcome,
                engine.scheduler().nanoTime() - startedAt,
                round.period(),
                RoundRecord.instantOf(store.lastSuccess.get()),
                Duration.ofMillis(dueIn))));
    }

    @Override
    public List<String> names() {
        return List.of(round.name());
    }

    @Override
    public String skipReason() {
        return "round " + LockNames.quote(round.name()) + " is running or has run in this period";
    }
}
