package io.namedlocks.store.redis;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.Renewal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Joins and renewals. A primary that has been replaced may go on answering, so a lease counts only once no failover can
 * have come before it: every replica that the epoch has had confirms it, or those who decide on failovers vouch.
 */
final class Leases {
    private static final Renewal OVER = new Renewal(false, false, List.of());
    private static final long LONGEST_WAIT_MILLIS = 500;

    /** The reply of lease.lua. */
    private record Grant(
            long counter, Duration pause, int replicas, int replicasOnline, boolean sweepDue, List<String> alerts) {
        static Grant parse(List<String> reply) {
            return new Grant(
                    Long.parseLong(reply.get(0)),
                    Duration.ofMillis(Long.parseLong(reply.get(1))),
                    Integer.parseInt(reply.get(2)),
                    Integer.parseInt(reply.get(3)),
                    reply.get(4).equals("1"),
                    reply.stream().skip(5).map(RecordText::key).distinct().toList());
        }
    }

    private final Connector connector;
    private final Subscription subscription;
    private final long waitMillis;
    private volatile String joined = "";
    private volatile long alertsHeard;

    Leases(Connector connector, Subscription subscription, Duration timeout) {
        this.connector = connector;
        this.subscription = subscription;
        long share = Math.min(timeout.toMillis() / 3, connector.lease.toMillis() / 8);
        this.waitMillis = Math.max(1, Math.min(LONGEST_WAIT_MILLIS, share));
    }

    CompletableFuture<Duration> join(String node) {
        joined = node;
        return connector.call(session -> run(session, node, "join")
                .thenCompose(reply -> confirm(session, Grant.parse(reply)))
                .thenApply(Grant::pause));
    }

    CompletableFuture<Renewal> renew(String node) {
        return connector.call(session -> run(session, node, "renew").thenCompose(reply -> {
            if (reply.isEmpty()) {
                return CompletableFuture.completedFuture(OVER);
            }
            return confirm(session, Grant.parse(reply)).thenApply(grant -> {
                alertsHeard = grant.counter();
                return new Renewal(true, grant.sweepDue(), grant.alerts());
            });
        }));
    }

    private CompletableFuture<List<String>> run(Session session, String node, String step) {
        if (node.equals(joined)) {
            subscription.follow(session, connector.keyspace.channel(node));
        }
        return session.run(
                session.leases, Script.LEASE, connector.epochArguments(node, step, Long.toString(alertsHeard)));
    }

    private CompletableFuture<Grant> confirm(Session session, Grant grant) {
        connector.saw(grant.counter());
        int needed = Math.max(grant.replicas(), session.primary.leastReplicas());
        if (needed == 0) {
            return CompletableFuture.completedFuture(grant);
        }
        if (grant.replicasOnline() < needed) {
            return vouched(session, grant, grant.replicasOnline(), needed);
        }
        return session.leases
                .async()
                .waitForReplication(needed, waitMillis)
                .toCompletableFuture()
                .thenCompose(confirmed -> confirmed >= needed
                        ? CompletableFuture.completedFuture(grant)
                        : vouched(session, grant, confirmed, needed));
    }

    private CompletableFuture<Grant> vouched(Session session, Grant grant, long confirmed, int needed) {
        return session.primary.vouched().get().handle((vouched, failure) -> {
            if (failure == null && vouched) {
                return grant;
            }
            throw new LockStoreException(
                    "Only " + confirmed + " of " + needed + " Redis replicas confirmed the lease, and no majority of"
                            + " Sentinels or cluster primaries vouches for the server, so it may have been replaced."
                            + " If a replica was removed for good, run: HDEL " + connector.keyspace.state + " replicas",
                    failure);
        });
    }
}
