package io.namedlocks.spi;

import io.namedlocks.LockRequest;
import io.namedlocks.Round;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a framework needs of a registry, from {@link io.namedlocks.NamedLockRegistry#spi()}.
 *
 * <pre>{@code
 * PreparedRequest drafts = locks.spi().prepareLock(request -> request.label("draft"), false, null);   // once
 * drafts.forName("draft:" + id).call(lock -> method.invoke(target, arguments));                       // at each call
 * }</pre>
 */
public interface LockEngine {
    /**
     * Resolves a request's options once, for any names.
     *
     * @param transactionName the name of the transaction that will be each body's whole work, if there is one. Once that
     *     has committed, a loss no longer fails the call.
     */
    PreparedRequest prepareLock(
            UnaryOperator<LockRequest> options, boolean ifAvailable, @Nullable String transactionName);

    /** As {@link #prepareLock}, for rounds. One without a schedule is due at every call. */
    PreparedRequest prepareRound(UnaryOperator<Round> options, @Nullable String transactionName);

    /** Sets the one framework that takes part in blocking requests. */
    void setHooks(BlockingHooks hooks);

    /** The view for meters, health and operators. */
    LockAdmin admin();
}
