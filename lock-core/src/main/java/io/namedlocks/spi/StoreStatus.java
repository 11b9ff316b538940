package io.namedlocks.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How this node stands with its store, as last seen. Reading it does no I/O.
 *
 * @param store the store's name
 * @param leaseLeft how long the node may still rely on its lease; zero if it has none that it can use
 * @param pause how long the store will go on granting nothing, because it may have lost data; mostly zero
 * @param failure why the last renewal or write failed, or null
 * @param wakeUps whether the store delivers wake-ups; if not, waiters poll
 */
public record StoreStatus(
        String store,
        Duration leaseLeft,
        Duration pause,
        @Nullable String failure,
        boolean wakeUps) {}
