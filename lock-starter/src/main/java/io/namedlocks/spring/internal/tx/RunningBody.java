package io.namedlocks.spring.internal.tx;

import io.namedlocks.internal.engine.Hold;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An annotated method that runs on this thread, for the transactions that begin inside it.
 *
 * <p>The transaction of a method with both {@code @NamedLock} and {@code @Transactional} is its whole body: once that has
 * committed, a loss can't harm the call any more. Any other transaction under a lock may be followed by more work, so
 * there a loss still fails the call.
 */
public final class RunningBody {
    /** The rest of the advice chain. */
    @FunctionalInterface
    public interface Rest {
        @Nullable
        Object proceed() throws Throwable;
    }

    private static final ThreadLocal<@Nullable RunningBody> INNERMOST = new ThreadLocal<>();

    private final Hold hold;
    private final @Nullable RunningBody outer = INNERMOST.get();
    private @Nullable String transactionName;

    private RunningBody(Hold hold, @Nullable String transactionName) {
        this.hold = hold;
        this.transactionName = transactionName;
    }

    /** Takes the name that the transaction advice will give the method's own transaction, if it has one. */
    public static @Nullable Object run(Hold hold, @Nullable String transactionName, Rest rest) throws Throwable {
        RunningBody body = new RunningBody(hold, transactionName);
        INNERMOST.set(body);
        try {
            return rest.proceed();
        } finally {
            INNERMOST.set(body.outer);
        }
    }

    /** The hold whose whole body a transaction that begins now is, if any. */
    static @Nullable Hold claim(String transactionName) {
        RunningBody body = INNERMOST.get();
        if (body == null || !transactionName.equals(body.transactionName)) {
            return null;
        }
        body.transactionName = null;
        return body.hold;
    }

    /** Includes the holds of {@code CompletionStage} methods, which are no scopes of the thread. */
    static void forEach(Consumer<Hold> action) {
        for (RunningBody body = INNERMOST.get(); body != null; body = body.outer) {
            action.accept(body.hold);
        }
    }
}
