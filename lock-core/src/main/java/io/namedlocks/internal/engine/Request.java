package io.namedlocks.internal.engine;

import io.namedlocks.Attempt;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAction;
import io.namedlocks.LockBody;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.LockScope;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Names and options. Each way of running them is a thin call to {@link Blocking} or {@link AsyncCall}. */
public final class Request implements LockRequest, Guard.Source {
    private static final int MAX_NAMES = 10_000;

    final Options options;
    final List<String> names;

    Request(Options options, List<String> names) {
        this.options = options;
        this.names = names;
    }

    /** These options for another name, which is not checked. */
    public Request forName(String name) {
        return new Request(options, List.of(name));
    }

    /** As {@link io.namedlocks.spi.LockEngine#prepareLock} takes the name. */
    public Request inTransaction(@Nullable String name) {
        return with(copy -> copy.transactionName = name);
    }

    @Override
    public Prepared guard(boolean ifAvailable) {
        return new Prepared(this, ifAvailable);
    }

    /** Whether the first name is held by the async body or one around it or, if that is null, by a body of this thread. */
    public boolean isRunningIn(@Nullable LockScope body) {
        return isHeldBy(body != null ? body : ThreadHolds.current().innermost, names.get(0));
    }

    boolean isHeldBy(@Nullable LockScope body, String name) {
        return Scope.takerOf((Scope) body, options.engine, name) != null;
    }

    private Request with(Consumer<Options> change) {
        return new Request(options.with(change), names);
    }

    @Override
    public Request mode(LockMode mode) {
        if (Objects.requireNonNull(mode, "mode") == LockMode.EXCLUSIVE && options.permits > 1) {
            throw new IllegalArgumentException(
                    "A request with permits(" + options.permits + ") can't be exclusive. Use permits(1).");
        }
        return options.permits != 0 ? this : with(copy -> copy.mode = mode);
    }

    @Override
    public Request permits(int permits) {
        if (permits < 1) {
            throw new IllegalArgumentException("permits must be at least 1, but is " + permits);
        }
        return with(copy -> {
            copy.permits = permits;
            copy.mode = GrantRule.modeOf(permits);
        });
    }

    @Override
    public Request maxWaiters(int maxWaiters) {
        if (maxWaiters < 0) {
            throw new IllegalArgumentException("maxWaiters must not be negative, but is " + maxWaiters);
        }
        return with(copy -> copy.maxWaiters = maxWaiters);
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
    public Request staleReadsOk() {
        return with(copy -> copy.staleReadsOk = true);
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
        return Objects.requireNonNull((ThreadScope) Blocking.acquire(this, false, true))
                .run(body);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> Attempt<T> callIfAvailable(LockBody<T, E> body) throws E {
        Objects.requireNonNull(body, "body");
        ThreadScope scope = (ThreadScope) Blocking.acquire(this, true, true);
        return scope == null ? Attempt.skip() : Attempt.of(scope.run(body));
    }

    @Override
    public <E extends Throwable> void run(LockAction<E> body) throws E {
        call(withResult(body));
    }

    @Override
    public <E extends Throwable> boolean runIfAvailable(LockAction<E> body) throws E {
        return !callIfAvailable(withResult(body)).skipped();
    }

    public static <E extends Throwable> LockBody<Boolean, E> withResult(LockAction<E> body) {
        Objects.requireNonNull(body, "body");
        return lock -> {
            body.accept(lock);
            return true;
        };
    }

    @Override
    public HeldLock acquire() {
        return Objects.requireNonNull(Blocking.acquire(this, false, false));
    }

    @Override
    public Optional<HeldLock> acquireIfAvailable() {
        return Optional.ofNullable(Blocking.acquire(this, true, false));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> callAsync(LockBody<? extends CompletionStage<T>, ?> body) {
        return AsyncCall.call(this, false, false, Guard.Caller.NONE, body);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<Attempt<T>> callIfAvailableAsync(
            LockBody<? extends CompletionStage<T>, ?> body) {
        return AsyncCall.call(this, true, true, Guard.Caller.NONE, body);
    }

    @Override
    public CompletableFuture<HeldLock> acquireAsync() {
        return AsyncCall.acquire(this, false);
    }

    @Override
    public CompletableFuture<Optional<HeldLock>> acquireIfAvailableAsync() {
        return AsyncCall.acquire(this, true);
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
