package io.namedlocks.store;

import java.util.List;

/**
 * The answer to {@link LockStore#renew}.
 *
 * @param renewed false if the lease had run out or ended, which is final
 * @param sweepDue whether {@link LockStore#sweep} has work to do
 * @param alerts the keys about which this node was alerted since its last renewal
 */
public record Renewal(boolean renewed, boolean sweepDue, List<String> alerts) {}
