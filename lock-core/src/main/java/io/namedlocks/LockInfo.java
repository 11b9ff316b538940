package io.namedlocks;

import java.time.Instant;

/**
 * One holder or waiter of one name.
 *
 * @param name the lock's name
 * @param mode the mode held or asked for
 * @param node the name of the registry that made the request
 * @param owner the thread or method that made it
 * @param since when it was granted, or for a waiter when it asked, on its node's clock
 * @param token the fencing token of a holder; 0 for a waiter
 * @param permits how many holders the request accepts, itself included: 1 if it is exclusive, and
 *     {@link Integer#MAX_VALUE} if it is shared and has set no {@link LockRequest#permits permits}
 */
public record LockInfo(String name, LockMode mode, String node, String owner, Instant since, long token, int permits) {}
