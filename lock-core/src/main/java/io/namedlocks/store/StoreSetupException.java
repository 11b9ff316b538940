package io.namedlocks.store;

import io.namedlocks.LockStoreException;
import org.jspecify.annotations.Nullable;

/** Locks can't work as they are set up: their store, a setting or a declaration. The message gives the cause and the fix. */
public final class StoreSetupException extends LockStoreException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String action;

    /** Takes what is wrong and what to do about it, each as whole sentences. */
    public StoreSetupException(String problem, String action) {
        this(problem, action, null);
    }

    /** As {@link #StoreSetupException(String, String)}, with a cause. */
    public StoreSetupException(String problem, String action, @Nullable Throwable cause) {
        super(problem + " " + action, cause);
        this.problem = problem;
        this.action = action;
    }

    /** What is wrong. */
    public String problem() {
        return problem;
    }

    /** What to do about it. */
    public String action() {
        return action;
    }
}
