package io.namedlocks.spring.internal.tx;

import io.namedlocks.HeldLock;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * Marks the transaction that is all of a locked body: that of a method with both {@code @NamedLock} and
 * {@code @Transactional}. Once it has committed, a loss can't harm the call any more. Any other transaction under a lock
 * may be followed by more work, so there a loss still fails the call.
 */
public final class WholeBody {
    private static final ThreadLocal<@Nullable WholeBody> NEXT = new ThreadLocal<>();

    private final HeldLock lock;
    private final String transactionName;

    private WholeBody(HeldLock lock, String transactionName) {
        this.lock = lock;
        this.transactionName = transactionName;
    }

    /** Proceeds to the transaction advice, which names its transaction after the method. */
    public static @Nullable Object proceed(MethodInvocation invocation, HeldLock lock, String transactionName)
            throws Throwable {
        NEXT.set(new WholeBody(lock, transactionName));
        try {
            return invocation.proceed();
        } finally {
            NEXT.set(null);
        }
    }

    /** The lock whose whole body a transaction that begins now is, if any. */
    static @Nullable HeldLock claim(String transactionName) {
        WholeBody next = NEXT.get();
        if (next == null || !next.transactionName.equals(transactionName)) {
            return null;
        }
        NEXT.set(null);
        return next.lock;
    }
}
