package io.namedlocks.spring.internal;

import org.jspecify.annotations.Nullable;

/** Locks can't work as the application declares or configures them. Spring Boot reports the problem and the mend. */
public final class SetupException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String mend;

    /** Takes what is wrong and what to do about it, each as whole sentences. */
    public SetupException(String problem, String mend) {
        this(problem, mend, null);
    }

    public SetupException(String problem, String mend, @Nullable Throwable cause) {
        super(problem + " " + mend, cause);
        this.problem = problem;
        this.mend = mend;
    }

    public String problem() {
        return problem;
    }

    public String mend() {
        return mend;
    }
}
