package io.namedlocks.internal.engine;

import io.namedlocks.LockInfo;
import java.util.List;

/**
 * What a message says of a name's queue. Making one does not walk the waiters, of which there may be very many.
 *
 * @param holders the holders
 * @param waiting how many wait
 */
public record Summary(List<LockInfo> holders, int waiting) {}
