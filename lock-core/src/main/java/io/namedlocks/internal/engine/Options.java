package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Everything about a request but its names. Never changed once a {@link Request} has it. */
final class Options {
    /** A time-out or a longest hold that never comes. */
    static final long UNLIMITED = Long.MAX_VALUE;

    final Engine engine;
    LockMode mode = LockMode.EXCLUSIVE;
    long timeoutNanos;
    long maxHoldNanos = UNLIMITED;
    boolean steal;
    boolean interruptOnLoss = true;

    /** The names that an exclusive request takes in shared mode. */
    Set<String> sharedNames = Set.of();

    @Nullable
    CompletionStage<?> signal;

    @Nullable
    String label;

    @Nullable
    String owner;

    /** The name of the transaction that is a body's whole work. */
    @Nullable
    String transactionName;

    Options(Engine engine, Duration timeout) {
        this.engine = engine;
        this.timeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
    }

    private Options(Options other) {
        engine = other.engine;
        mode = other.mode;
        timeoutNanos = other.timeoutNanos;
        maxHoldNanos = other.maxHoldNanos;
        steal = other.steal;
        transactionName = other.transactionName;
        sharedNames = other.sharedNames;

        interruptOnLoss = other.interruptOnLoss;
        signal = other.signal;
        label = other.label;
        owner = other.owner;
    }

    LockMode modeOf(String name) {
        return !sharedNames.isEmpty() && sharedNames.contains(name) ? LockMode.SHARED : mode;
    }

    /** A changed copy. */
    Options with(Consumer<Options> change) {
        Options copy = new Options(this);
        change.accept(copy);
        if (copy.steal && copy.mode == LockMode.SHARED) {
            throw new IllegalArgumentException("steal() can't be combined with shared mode");
        }
        if (copy.steal && copy.signal != null) {
            throw new IllegalArgumentException("steal() can't be combined with a signal: a steal does not queue");
        }
        return copy;
    }

    void checkIfAvailable() {
        if (steal || signal != null) {
            throw new IllegalArgumentException(
                    (steal ? "steal()" : "A signal") + " can't be combined with an \"if available\" call");
        }
    }
}
