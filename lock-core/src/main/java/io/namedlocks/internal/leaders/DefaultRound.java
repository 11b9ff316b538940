package io.namedlocks.internal.leaders;

import io.namedlocks.Attempt;
import io.namedlocks.LockAction;
import io.namedlocks.LockBody;
import io.namedlocks.Round;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.PreparedRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A round's name and options, and the request for its lock. */
record DefaultRound(
        Rounds rounds,
        String name,
        Schedule schedule,
        Request request,
        @Nullable String label) implements Round, PreparedRequest {
    @Override
    public Round every(Duration period) {
        return with(Interval.atMostEvery(period));
    }

    @Override
    public Round atFixedRate(Duration period) {
        return with(Interval.fixedRate(period));
    }

    @Override
    public Round withFixedDelay(Duration delay) {
        return with(Interval.fixedDelay(delay));
    }

    private Round with(Interval interval) {
        return new DefaultRound(rounds, name, new Schedule(schedule.timetable(), interval), request, label);
    }

    @Override
    public Round at(Clock clock, Function<Instant, @Nullable Instant> next) {
        return new DefaultRound(
                rounds,
                name,
                new Schedule(new Timetable(rounds.timetableClock.apply(clock), next), schedule.interval()),
                request,
                label);
    }

    @Override
    public Round maxHold(Duration maxHold) {
        return with(request.maxHold(maxHold));
    }

    @Override
    public Round timeout(Duration timeout) {
        return with(request.timeout(timeout));
    }

    DefaultRound with(Request changed) {
        return new DefaultRound(rounds, name, schedule, changed, label);
    }

    @Override
    public Round label(String text) {
        return new DefaultRound(rounds, name, schedule, request, Objects.requireNonNull(text, "label"));
    }

    @Override
    public Duration period() {
        return schedule.period();
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> callIfDue(LockBody<T, E> body) throws E {
        return scheduledCall().call(body);
    }

    @Override
    public <E extends Throwable> boolean runIfDue(LockAction<E> body) throws E {
        return !callIfDue(Request.withResult(body)).skipped();
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<Attempt<T>> callIfDueAsync(
            LockBody<? extends CompletionStage<T>, ?> body) {
        return scheduledCall().callAsync(Guard.Caller.NONE, body);
    }

    private RoundCall scheduledCall() {
        if (schedule.timetable() == null && schedule.interval() == null) {
            throw new IllegalStateException(
                    "Round " + LockNames.quote(name) + " has no period. Give it one with every(...), or use runNow.");
        }
        return new RoundCall(this);
    }

    @Override
    public <E extends Throwable> void runNow(LockAction<E> body) throws E {
        new RoundCall(this).callNow(Request.withResult(body));
    }

    @Override
    public Guard forName(String other) {
        Request named = request.forName(Engine.prefixOf(LockAdmin.Kind.ROUND) + LockNames.check(other));
        return new RoundCall(new DefaultRound(rounds, other, schedule, named, label));
    }

    @Override
    public Guard forNames(Collection<String> names, Map<String, Integer> permits) {
        throw new IllegalArgumentException("A round has one name, but was given " + names.size());
    }
}
