package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Everything about a request but its names. Never changed once a {@link Request} has it. */
final class Options implements Cloneable {
    /** A time-out or a longest hold that never comes. */
    static final long UNLIMITED = Long.MAX_VALUE;

    final Engine engine;
    LockMode mode = LockMode.EXCLUSIVE;
    long timeoutNanos;
    long maxHoldNanos = UNLIMITED;
    boolean steal;
    boolean interruptOnLoss = true;
    boolean staleReadsOk;

    int maxWaiters = Integer.MAX_VALUE;

    /** 0 unless the request has set any. They decide the mode. */
    int permits;

    /** The names that are taken with other permits than the request's. */
    Map<String, Integer> permitsByName = Map.of();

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

    int permitsOf(String name) {
        int usual = permits != 0 ? permits : mode == LockMode.SHARED ? GrantRule.UNLIMITED : 1;
        return permitsByName.isEmpty() ? usual : permitsByName.getOrDefault(name, usual);
    }

    LockMode modeOf(String name) {
        return GrantRule.modeOf(permitsOf(name));
    }

    /** A changed copy. */
    Options with(Consumer<Options> change) {
        Options copy;
        try {
            copy = (Options) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
        change.accept(copy);
        if (copy.steal && copy.permits != 0) {
            throw new IllegalArgumentException("steal() can't be combined with permits: a steal evicts every holder");
        }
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
