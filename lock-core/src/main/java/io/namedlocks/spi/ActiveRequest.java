package io.namedlocks.spi;

import io.namedlocks.LockUse;
import org.jspecify.annotations.Nullable;

/** A request of this node that holds or waits. It is the object that listeners are given. */
public interface ActiveRequest extends LockUse {
    /** Whether it has its names, for its user or for a transaction. */
    boolean isHeld();

    /** Whether it still waits for any name. */
    boolean isWaiting();

    /** Nanoseconds since the grant or, while it waits, since the request. */
    long ageNanos();

    /** The thread that holds or waits; null for an async request and a detached handle. */
    @Nullable
    Thread thread();
}
