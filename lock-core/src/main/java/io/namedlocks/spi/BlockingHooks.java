package io.namedlocks.spi;

import io.namedlocks.HeldLock;
import org.jspecify.annotations.Nullable;

/** A framework's part in blocking requests. Each method runs on the requesting thread, and its failure fails the request. */
public interface BlockingHooks {

    /** Looks after a thread while it waits. */
    interface Watcher {

        /** Called some forty times a second. A {@link io.namedlocks.NamedLockException} ends the wait. */
        void check();

        /** The wait is over. */
        void end();
    }

    /** This thread's transactions. Called for each request and each release. */
    Transactions transactions();

    /** The thread is about to wait. Returns null if there is nothing to look after. */
    default @Nullable Watcher waiting(ActiveRequest request) {
        return null;
    }

    /**
     * The thread has a lock that guards its reads.
     *
     * @param newly whether what the thread read before may be stale, which it can't be after mere re-entry
     */
    default void granted(HeldLock lock, boolean newly) {}
}
