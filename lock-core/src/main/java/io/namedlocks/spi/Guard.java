package io.namedlocks.spi;

import io.namedlocks.Attempt;
import io.namedlocks.LockBody;
import io.namedlocks.LockRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A lock or a round with its names, ready to run a body or to skip it. The body's lock is a {@link LockScope}. */
public interface Guard {
    /**
     * What an async call is part of, in place of a thread.
     *
     * @param enclosing the innermost async body around the call. That lasts until this call's body has ended, and asking
     *     for one of its names is a deadlock.
     * @param transactions the caller's transactions. Its branches take turns at a name.
     * @param inline whether a body that need not wait may start on the calling thread
     */
    record Caller(@Nullable LockScope enclosing, Transactions transactions, boolean inline) {
        /** A call that is part of nothing, and whose body starts on the registry's executor. */
        public static final Caller NONE = new Caller(null, Transactions.NONE, false);
    }

    /** Each of this library's requests is one. A decorator of requests implements it too, and passes the call on. */
    interface Source {
        /** The request's guard. */
        Guard guard(boolean ifAvailable);
    }

    /** The guard for a request that a user has made. */
    static Guard of(LockRequest request, boolean ifAvailable) {
        return ((Source) request).guard(ifAvailable);
    }

    /** As {@link io.namedlocks.LockRequest#call}. */
    <T extends @Nullable Object, E extends Throwable> Attempt<T> call(LockBody<T, E> body) throws E;

    /** As {@link io.namedlocks.LockRequest#callAsync}. */
    <T extends @Nullable Object> CompletableFuture<Attempt<T>> callAsync(
            Caller caller, LockBody<? extends CompletionStage<T>, ?> body);

    /** The names, in the order in which they are taken. */
    List<String> names();

    /** Why a call was skipped, to follow the word "because". */
    String skipReason();
}
