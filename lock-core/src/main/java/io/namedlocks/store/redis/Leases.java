package io.namedlocks.store.redis;

import io.lettuce.core.RedisConnectionException;
import io.namedlocks.store.Renewal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins and renewals, on a link of their own that is replaced whenever the engine asks. */
final class Leases {
    private static final Renewal OVER = new Renewal(false, false, List.of());

    /** The reply of lease.lua. */
    private record Answer(
            long counter,
            Duration pause,
            boolean firstStart,
            long longestLease,
            Replicas.Stored replicas,
            boolean sweepDue,
            List<String> alerts) {
        static Answer parse(List<String> reply) {
            return new Answer(
                    Long.parseLong(reply.get(0)),
                    Duration.ofMillis(Long.parseLong(reply.get(1))),
                    reply.get(2).equals("1"),
                    Long.parseLong(reply.get(3)),
                    new Replicas.Stored(Long.parseLong(reply.get(4)), Long.parseLong(reply.get(5)), reply.get(6)),
                    reply.get(7).equals("1"),
                    reply.stream().skip(8).map(RecordText::key).distinct().toList());
        }
    }

    private final Connector connector;
    private final Epoch epoch;
    private final Replicas replicas;
    private final Subscription subscription;
    private final AtomicLong alertsHeard = new AtomicLong();
    private volatile boolean firstStart;

    /** The server of the last call, unless that failed. */
    private volatile @Nullable Primary primary;

    private @Nullable CompletableFuture<Link> link;
    private CompletableFuture<?> callsOnLink = CompletableFuture.completedFuture(null);

    Leases(Connector connector, Epoch epoch, Subscription subscription, Duration timeout) {
        this.connector = connector;
        this.epoch = epoch;
        this.replicas = new Replicas(connector.keyspace, epoch, timeout, connector.threads);
        this.subscription = subscription;
    }

    /** Connects, and refuses a server on which a lease would mean nothing. */
    CompletableFuture<?> open() {
        return call(opened -> ServerInfo.read(opened.connection, "server", "replication")
                .thenAcceptAsync(
                        server -> {
                            if (!connector.leadsTo(server)) {
                                throw new RedisConnectionException("The address leads to more than one Redis server");
                            }
                            replicas.checkAtStart(opened, server);
                        },
                        connector.threads));
    }

    CompletableFuture<Duration> join(String node) {
        follow(node);
        return call(opened -> run(opened, node, "join", false)).thenApply(answer -> {
            firstStart = answer.orElseThrow().firstStart();
            return answer.orElseThrow().pause();
        });
    }

    boolean isFirstStart() {
        return firstStart;
    }

    CompletableFuture<Renewal> renew(String node) {
        return call(opened -> run(opened, node, "renew", false))
                .thenApply(reply -> reply.map(answer -> {
                            alertsHeard.accumulateAndGet(answer.counter(), Math::max);
                            follow(node);
                            return new Renewal(true, answer.sweepDue(), answer.alerts());
                        })
                        .orElse(OVER));
    }

    /** Has the other connections serve this node, and keeps them alive. */
    private void follow(String node) {
        var unused = connector.call(session -> {
            subscription.follow(session, connector.keyspace.channel(node));
            return session.link().ping();
        });
    }

    private CompletableFuture<Optional<Answer>> run(Link opened, String node, String step, boolean beginAnew) {
        return ServerInfo.read(opened.connection, "server", "replication").thenCompose(server -> {
            if (!connector.leadsTo(server)) {
                var unused = connector.drop();
            }
            List<String> arguments = epoch.arguments(server.check(epoch.trustFailover), node, beginAnew);
            arguments.addAll(replicas.arguments(server));
            arguments.addAll(List.of(step, alertsHeard.toString()));
            return opened.run(Script.LEASE, arguments.toArray(String[]::new)).thenCompose(reply -> {
                if (reply.isEmpty()) {
                    return CompletableFuture.completedFuture(Optional.empty());
                }
                Answer answer = Answer.parse(reply);
                epoch.saw(answer.counter());
                epoch.sawLongestLease(answer.longestLease());
                return replicas.confirm(opened, server, answer.replicas())
                        .thenCompose(counts -> counts || beginAnew
                                ? CompletableFuture.completedFuture(Optional.of(answer))
                                : run(opened, node, step, true));
            });
        });
    }

    private synchronized <T> CompletableFuture<T> call(Function<Link, CompletableFuture<T>> work) {
        if (link == null
                || link.isCompletedExceptionally()
                || (link.isDone() && !link.join().isOpen())) {
            link = connector.openLink(primary);
        }
        CompletableFuture<Link> used = link;
        CompletableFuture<T> result = used.thenCompose(opened -> work.apply(opened)
                        .whenComplete((value, failure) -> {
                            primary = failure == null ? opened.primary : null;
                        }))
                .exceptionally(failure -> {
                    retire(used);
                    throw Failures.explain(failure);
                });
        callsOnLink = callsOnLink.isDone() ? result : CompletableFuture.allOf(callsOnLink, result);
        return result;
    }

    /** Has the next call find the primary again. */
    void relocate() {
        primary = null;
        reconnect();
    }

    @SuppressWarnings("ReferenceEquality") // futures have no other identity
    private synchronized void retire(CompletableFuture<Link> failed) {
        if (failed == link) {
            relocate();
        }
    }

    /** Has the next call open another link. The present one is closed when its calls have ended, or have taken too long. */
    synchronized void reconnect() {
        CompletableFuture<Link> old = link;
        if (old != null) {
            var unused = callsOnLink
                    .copy()
                    .orTimeout(2 * connector.timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(failure -> null)
                    .thenCompose(done -> old)
                    .thenCompose(Link::close);
        }
        link = null;
        callsOnLink = CompletableFuture.completedFuture(null);
    }
}
