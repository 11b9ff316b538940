package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAction;
import io.namedlocks.LockBody;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.spi.LockNames;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** LockNames and options. Each way of running them is a thin call to {@link Blocking} or {@link AsyncCall}. */
public final class Request implements LockRequest {
    private static final int MAX_NAMES = 10_000;

    final Options options;
    final List<String> names;

    Request(Options options, List<String> names) {
        this.options = options;
        this.names = names;
    }

    /** The same options for another name, so that a caller with fixed options builds them once. */
    public Request forName(String name) {
        return new Request(options, List.of(LockNames.check(name)));
    }

    /** The same options for other names. */
    public Request forNames(Collection<String> others) {
        return new Request(options, Request.ordered(others));
    }

    /** The names, without duplicates, in the order in which they are taken. */
    public List<String> names() {
        return names;
    }

    /** The mode in which one of the names is taken. */
    public LockMode modeOf(String name) {
        return options.modeOf(name);
    }

    /** The longest wait. */
    public Duration timeout() {
        return Duration.ofNanos(options.timeoutNanos);
    }

    /** Takes these of the names in shared mode, whatever the mode of the others. */
    public Request sharing(Set<String> some) {
        return with(copy -> copy.sharedNames = some);
    }

    /** Makes an async request share, by name, the holds that are kept for its reactive transaction. */
    public Request joining(Map<String, Hold> takers) {
        return with(copy -> copy.joins = takers);
    }

    /** Says that the body suspends the caller's transaction, which therefore neither keeps the hold nor lends its own. */
    public Request outsideTransaction() {
        return with(copy -> copy.outsideTransaction = true);
    }

    public boolean isOutsideTransaction() {
        return options.outsideTransaction;
    }

    private Request with(Consumer<Options> change) {
        return new Request(options.with(change), names);
    }

    @Override
    public Request mode(LockMode mode) {
        return with(copy -> copy.mode = Objects.requireNonNull(mode, "mode"));
    }

    @Override
    public Request timeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("timeout must be positive, but is " + timeout
                    + ". Use an \"if available\" call not to wait, or waitForever() to wait without a limit.");
        }
        return with(copy -> copy.timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout));
    }

    @Override
    public Request waitForever() {
        return with(copy -> copy.timeoutNanos = Options.UNLIMITED);
    }

    @Override
    public Request signal(CompletionStage<?> signal) {
        return with(copy -> copy.signal = Objects.requireNonNull(signal, "signal"));
    }

    @Override
    public Request steal() {
        return with(copy -> copy.steal = true);
    }

    @Override
    public Request maxHold(Duration maxHold) {
        if (maxHold.isNegative() || maxHold.isZero()) {
            throw new IllegalArgumentException("maxHold must be positive, but is " + maxHold);
        }
        return with(copy -> copy.maxHoldNanos = TimeUnit.NANOSECONDS.convert(maxHold));
    }

    @Override
    public Request interruptOnLoss(boolean interrupt) {
        return with(copy -> copy.interruptOnLoss = interrupt);
    }

    @Override
    public Request label(String label) {
        return with(copy -> copy.label = Objects.requireNonNull(label, "label"));
    }

    @Override
    public Request owner(String owner) {
        return with(copy -> copy.owner = Objects.requireNonNull(owner, "owner"));
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T call(LockBody<T, E> body) throws E {
        Objects.requireNonNull(body, "body");
        return Scope.run(Blocking.acquire(this, false, true), body);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> callIfAvailable(LockBody<T, E> body) throws E {
        Objects.requireNonNull(body, "body");
        Hold hold = Blocking.acquire(this, true, true);
        return hold.wasSkipped() ? Attempt.skip() : Attempt.of(Scope.run(hold, body));
    }

    @Override
    public <E extends Throwable> void run(LockAction<E> body) throws E {
        call(withResult(body));
    }

    @Override
    public <E extends Throwable> boolean runIfAvailable(LockAction<E> body) throws E {
        return !callIfAvailable(withResult(body)).skipped();
    }

    private static <E extends Throwable> LockBody<Boolean, E> withResult(LockAction<E> body) {
        Objects.requireNonNull(body, "body");
        return lock -> {
            body.accept(lock);
            return true;
        };
    }

    @Override
    public HeldLock acquire() {
        return Blocking.acquire(this, false, false);
    }

    @Override
    public Optional<HeldLock> acquireIfAvailable() {
        Hold hold = Blocking.acquire(this, true, false);
        return hold.wasSkipped() ? Optional.empty() : Optional.of(hold);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(LockBody<? extends CompletionStage<T>, ?> body) {
        return AsyncCall.call(this, false, Objects.requireNonNull(body, "body"));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<Attempt<T>> callIfAvailableAsync(
            LockBody<? extends CompletionStage<T>, ?> body) {
        return AsyncCall.call(this, true, Objects.requireNonNull(body, "body"));
    }

    @Override
    public CompletableFuture<HeldLock> acquireAsync() {
        return AsyncCall.call(this, false, null);
    }

    @Override
    public CompletableFuture<Optional<HeldLock>> acquireIfAvailableAsync() {
        return AsyncCall.call(this, true, null);
    }

    @Override
    public String toString() {
        return "LockRequest[" + LockNames.quote(names) + ", " + options.mode + "]";
    }

    /** Checks the names, drops duplicates, and puts them in the order in which every node takes them. */
    static List<String> ordered(Collection<String> names) {
        TreeSet<String> ordered = new TreeSet<>();
        for (String name : names) {
            ordered.add(LockNames.check(name));
            if (ordered.size() > MAX_NAMES) {
                throw new IllegalArgumentException(
                        "A request may have at most " + MAX_NAMES + " names, but was given " + names.size());
            }
        }
        if (ordered.isEmpty()) {
            throw new IllegalArgumentException("A request needs at least one name");
        }
        return List.copyOf(ordered);
    }
}
