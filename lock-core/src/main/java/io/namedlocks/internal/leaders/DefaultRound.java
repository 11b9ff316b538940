package io.namedlocks.internal.leaders;

import io.namedlocks.Attempt;
import io.namedlocks.LockAction;
import io.namedlocks.LockBody;
import io.namedlocks.Round;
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
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A round's name and options.
 *
 * @param lockOptions what the options mean for the round's lock
 */
record DefaultRound(
        Rounds rounds,
        String name,
        Schedule schedule,
        UnaryOperator<Request> lockOptions,
        @Nullable String label) implements Round {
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
        return new DefaultRound(rounds, name, new Schedule(schedule.timetable(), interval), lockOptions, label);
    }

    @Override
    public Round at(Clock clock, Function<Instant, @Nullable Instant> next) {
        return new DefaultRound(
                rounds,
                name,
                new Schedule(new Timetable(rounds.timetableClock.apply(clock), next), schedule.interval()),
                lockOptions,
                label);
    }

    @Override
    public Round maxHold(Duration maxHold) {
        return withLock(request -> request.maxHold(maxHold));
    }

    @Override
    public Round timeout(Duration timeout) {
        return withLock(request -> request.timeout(timeout));
    }

    private Round withLock(UnaryOperator<Request> option) {
        var unused = option.apply(request()); // Refuses a bad value now.
        return new DefaultRound(rounds, name, schedule, request -> option.apply(lockOptions.apply(request)), label);
    }

    @Override
    public Round label(String text) {
        return new DefaultRound(rounds, name, schedule, lockOptions, Objects.requireNonNull(text, "label"));
    }

    @Override
    public Duration period() {
        return schedule.period();
    }

    Request request() {
        return lockOptions.apply(rounds.engine.request(LockAdmin.Kind.ROUND, name));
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
        return new RoundCall(this, null);
    }

    @Override
    public <E extends Throwable> void runNow(LockAction<E> body) throws E {
        new RoundCall(this, null).callNow(Request.withResult(body));
    }

    PreparedRequest prepare(@Nullable String transactionName) {
        return new PreparedRequest() {
            @Override
            public Guard forName(String other) {
                return new RoundCall(
                        new DefaultRound(rounds, LockNames.check(other), schedule, lockOptions, label),
                        transactionName);
            }

            @Override
            public Guard forNames(Collection<String> names, Map<String, Integer> permits) {
                throw new IllegalArgumentException("A round has one name, but was given " + names.size());
            }
        };
    }
}
