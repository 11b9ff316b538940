package io.namedlocks;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Work that runs on one node, at most once a period across the cluster, and never while another round of its name runs.
 * Immutable, reusable and cheap to make: each option returns a new round.
 *
 * <pre>{@code
 * boolean ran = locks.round("invoices:" + tenant).every(Duration.ofHours(1)).runIfDue(lock -> invoice(tenant));
 * }</pre>
 *
 * <p>A period is claimed before the body starts, so a round that fails or whose node dies is not repeated. Periods are
 * from 1 ms to 3660 days, on the store's clock.
 */
public interface Round {
    /** Makes a round due this long after the last one began, for calls that may come at any time. */
    Round every(Duration period);

    /** As {@link #every}, for calls from a timer with this rate. The node that ran the last round is allowed its jitter. */
    Round atFixedRate(Duration period);

    /** Makes a round due this long after the last one ended. */
    Round withFixedDelay(Duration delay);

    /**
     * Makes a round due once for each instant of a timetable, besides any period. A call belongs to the latest instant
     * that has come on the clock.
     *
     * @param next gives the first instant after the given one, or null if there is none
     */
    Round at(Clock clock, Function<Instant, @Nullable Instant> next);

    /** As {@link LockRequest#maxHold}: past it the round is lost, and the next one may begin. */
    Round maxHold(Duration maxHold);

    /** Sets how long {@link #runNow} waits for a running round. */
    Round timeout(Duration timeout);

    /** Sets the low-cardinality name under which meters count this round. */
    Round label(String label);

    /** The time within which the next round is to be expected; zero without a schedule. */
    Duration period();

    /**
     * Runs the body on this thread if a round is due and none is running, and else skips it.
     *
     * @throws IllegalStateException if the round has no period or timetable
     * @throws LockStoreException if the store can't tell; the body has not run
     */
    <T extends @Nullable Object, E extends Throwable> Attempt<T> callIfDue(LockBody<T, E> body) throws E;

    /** As {@link #callIfDue}, for a body without a result. Returns whether the body ran. */
    <E extends Throwable> boolean runIfDue(LockAction<E> body) throws E;

    /** As {@link #callIfDue}, without blocking. The round lasts until the body's stage ends. */
    <T extends @Nullable Object> CompletableFuture<Attempt<T>> callIfDueAsync(
            LockBody<? extends CompletionStage<T>, ?> body);

    /** Waits for a running round, and then runs the body whether or not one is due. It uses up no period. */
    <E extends Throwable> void runNow(LockAction<E> body) throws E;
}
