package io.namedlocks.spi;

import io.namedlocks.LockUse;
import java.util.Set;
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

    /** The threads of this node that must go on before it can be granted: its name's holders, and those that they wait for. */
    Set<Thread> blockers();
}
