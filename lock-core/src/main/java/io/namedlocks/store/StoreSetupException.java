package io.namedlocks.store;

import io.namedlocks.LockStoreException;
import org.jspecify.annotations.Nullable;

/** A store can't be used as it is set up. The message gives the cause and the mend. */
public final class StoreSetupException extends LockStoreException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String mend;

    /** Takes what is wrong and what to do about it, each as whole sentences. */
    public StoreSetupException(String problem, String mend, @Nullable Throwable cause) {
        super(problem + " " + mend, cause);
        this.problem = problem;
        this.mend = mend;
    }

    /** What is wrong. */
    public String problem() {
        return problem;
    }

    /** What to do about it. */
    public String mend() {
        return mend;
    }
}
