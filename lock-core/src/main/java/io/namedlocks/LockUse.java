package io.namedlocks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a request, as a {@link LockListener} sees it. It is the same object from the wait to the release. */
public interface LockUse {
    /** The name, or the first of {@link #names()}. */
    String name();

    /** The names asked for. */
    List<String> names();

    /** The mode asked for. */
    LockMode mode();

    /** The request's label, if it has one. */
    @Nullable
    String label();

    /** The thread or method that asked. */
    String owner();

    /** Whether the request would be skipped rather than queue. */
    boolean ifAvailable();

    /** Whether the request had to queue behind another. */
    boolean contended();

    /** Whether the holder has read its fencing token. */
    boolean tokenRead();
}
