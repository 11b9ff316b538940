package io.namedlocks.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisCommandExecutionException;
import io.namedlocks.LockStoreException;
import io.namedlocks.store.StoreSetupException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that no replica has taken over from a primary, which might go on answering if one had. A renewal counts once
 * each replica that the primary is known to have had has acknowledged it, or is accounted for:
 *
 * <ul>
 *   <li>where Sentinels or other primaries decide on failovers, by a majority of them;
 *   <li>else by the replica itself, if it answers and no node has begun an epoch on it. One that did so later would pause
 *       for longer than this renewal counts;
 *   <li>or by its absence, if it refuses connections, or a majority of the group is with the primary, or the service is trusted.
 * </ul>
 */
final class Replicas {
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);
    private static final int LEASES_UNTIL_FORGOTTEN = 20;

    /** What the namespace has stored of a replica. */
    private enum State {
        /** No node has reached it. Its address is as the primary sees it, and may mean something else here. */
        NEW,
        REACHED,
        /** It has been found absent, and may be silent from now on. */
        GONE,
        FORGOTTEN
    }

    private enum Answer {
        /** From a server that has this primary's data, and no epoch of its own. */
        OF_REPLICA,
        /** From another server without an epoch of its own. */
        OF_STRANGER,
        OF_PRIMARY_ITSELF,
        PROMOTED,
        REFUSED,
        NONE
    }

    /**
     * The replicas' part of a reply of lease.lua.
     *
     * @param now the server's clock
     * @param confirmedAt the last time at which any node knew that no replica had taken over
     * @param known {@code address=STATE} for each replica
     */
    record Stored(long now, long confirmedAt, String known) {}

    private final Keyspace keyspace;
    private final Epoch epoch;
    private final Executor threads;
    private final long patienceMillis;
    private final long waitMillis;
    private final Map<String, State> changes = new ConcurrentHashMap<>();
    private final Map<String, Long> offlineSince = new ConcurrentHashMap<>();
    private final Map<String, Long> triedAt = new ConcurrentHashMap<>();

    /** On the server's clock; negative once a replica has been found promoted. */
    private volatile long confirmedAt;

    Replicas(Keyspace keyspace, Epoch epoch, Duration timeout, Executor threads) {
        this.keyspace = keyspace;
        this.epoch = epoch;
        this.threads = threads;
        this.patienceMillis = timeout.toMillis() / 2;
        long share = Math.min(timeout.toMillis() / 3, epoch.lease.toMillis() / 8);
        this.waitMillis = Math.max(1, Math.min(LONGEST_WAIT.toMillis(), share));
    }

    /** The arguments of replicas.lua: the replicas that are online, and what this node has found out since the last call. */
    List<String> arguments(ServerInfo server) {
        StringJoiner news = new StringJoiner(" ");
        changes.forEach((address, state) -> {
            news.add(address + "=" + state);
            changes.remove(address, state);
        });
        return List.of(String.join(" ", server.replicas()), news.toString(), Long.toString(confirmedAt));
    }

    /** Refuses a server on which no renewal could ever count. Blocks. */
    void checkAtStart(Link link, ServerInfo server) {
        if (!server.replicas().isEmpty()
                && !isTrusted(server)
                && link.primary.voters() == null
                && acknowledgements(link, 0).join() < 0
                && !server.replicas().stream()
                        .allMatch(address -> ask(link.primary, server, address).join() == Answer.OF_REPLICA)) {
            throw new StoreSetupException(
                    "Redis does not allow WAIT, and its replicas can't be reached, so a failover can't be seen.",
                    "Allow it: ACL SETUSER <user> +wait. If the service moves the address at a failover, "
                            + Failures.TRUST);
        }
    }

    /**
     * Fails unless the renewal that was just made on the link counts.
     *
     * @return false if it counts only in a new epoch: an absent replica may have been primary since the last one that did
     */
    CompletableFuture<Boolean> confirm(Link link, ServerInfo server, Stored stored) {
        long start = System.nanoTime();
        Map<String, State> known = new HashMap<>();
        for (String replica : stored.known().split(" ", 0)) {
            if (!replica.isEmpty()) {
                String[] addressAndState = replica.split("=", 2);
                known.put(addressAndState[0], State.valueOf(addressAndState[1]));
            }
        }
        // Only in a cluster are the addresses of a service's replicas meant for its clients.
        boolean exempt = isTrusted(server) && link.primary.voters() == null && !link.primary.inCluster();
        if (exempt) {
            known.keySet().forEach(address -> accounted(address, State.GONE, server));
        }
        int online = server.replicas().size();
        return (exempt || online == 0 ? completedFuture(0L) : acknowledgements(link, online))
                .thenCompose(count ->
                        exempt ? completedFuture(false) : account(link.primary, server, known, Math.max(0, count)))
                .thenApply(byAbsence -> {
                    long gap = stored.now()
                            - stored.confirmedAt()
                            + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                    if (byAbsence && gap >= epoch.lease.toMillis() && !isTrusted(server)) {
                        return false;
                    }
                    confirmedAt = stored.now();
                    return true;
                });
    }

    private boolean isTrusted(ServerInfo server) {
        return epoch.trustFailover || server.isManaged();
    }

    /** How many replicas have all that was written on the link; negative if the server has no {@code WAIT}. */
    private CompletableFuture<Long> acknowledgements(Link link, int wanted) {
        return link.connection
                .async()
                .waitForReplication(wanted, waitMillis)
                .toCompletableFuture()
                .exceptionallyCompose(failure -> failure instanceof RedisCommandExecutionException
                        ? completedFuture(-1L)
                        : CompletableFuture.failedFuture(failure));
    }

    /** Answers whether any replica is accounted for by its absence. */
    private CompletableFuture<Boolean> account(
            Primary primary, ServerInfo server, Map<String, State> known, long acknowledged) {
        Set<String> online = server.replicas();
        Set<String> missing = new HashSet<>(known.keySet());
        if (acknowledged >= online.size()) {
            missing.removeAll(online); // Otherwise there is no telling which of them have acknowledged.
        }
        offlineSince.keySet().removeIf(address -> !known.containsKey(address) || online.contains(address));
        long group =
                1 + known.values().stream().filter(state -> state != State.GONE).count();
        boolean majority = 2 * (1 + acknowledged) > group;

        Supplier<CompletableFuture<Boolean>> voters = primary.voters();
        if (voters != null) {
            if (missing.isEmpty() && acknowledged >= primary.leastReplicas()) {
                return completedFuture(false);
            }
            return voters.get().handle((vouched, failure) -> {
                if (failure != null || !vouched) {
                    throw new LockStoreException(
                            "A Redis replica has not confirmed the lease, and no majority of Sentinels or"
                                    + " cluster primaries vouches for the server, so it may have been replaced.",
                            failure);
                }
                missing.stream()
                        .filter(address -> majority && acknowledged > 0)
                        .forEach(address -> accounted(address, State.GONE, server));
                return false;
            });
        }

        triedAt.keySet().retainAll(online);
        online.stream()
                .filter(address -> known.get(address) == State.NEW)
                .forEach(address -> reach(primary, server, address));
        CompletableFuture<Boolean> byAbsence = completedFuture(false);
        for (String address : missing) {
            State state = requireNonNull(known.get(address));
            boolean mayBeSilent = state == State.GONE || majority || isTrusted(server);
            byAbsence = byAbsence.thenCombine(
                    ask(primary, server, address)
                            .completeOnTimeout(
                                    Answer.NONE, mayBeSilent ? waitMillis : patienceMillis, TimeUnit.MILLISECONDS)
                            .thenApply(answer -> isAbsent(address, state, answer, mayBeSilent, server)),
                    Boolean::logicalOr);
        }
        return byAbsence;
    }

    private boolean isAbsent(String address, State state, Answer answer, boolean mayBeSilent, ServerInfo server) {
        if (answer == Answer.PROMOTED) {
            confirmedAt = -1;
            throw new LockStoreException(
                    "The Redis replica " + address + " has been promoted, and has nodes of this"
                            + " namespace. Point all nodes at one primary.",
                    null);
        } else if (answer == Answer.OF_PRIMARY_ITSELF) {
            changes.put(address, State.FORGOTTEN);
            return false;
        } else if (answer == Answer.OF_REPLICA || (answer == Answer.OF_STRANGER && state == State.REACHED)) {
            accounted(address, State.REACHED, server);
            return false;
        } else if (mayBeSilent || (answer == Answer.REFUSED && state == State.REACHED)) {
            accounted(address, State.GONE, server);
            return true;
        }
        throw new LockStoreException(
                "The Redis replica " + address + " has not confirmed the lease and does not answer, so it"
                        + " may have replaced the server. Bring it back or add another replica. If a service moves the address at a"
                        + " failover, " + Failures.TRUST,
                null);
    }

    private void accounted(String address, State state, ServerInfo server) {
        if (!server.replicas().contains(address)) {
            long offline = System.nanoTime() - offlineSince.computeIfAbsent(address, absent -> System.nanoTime());
            changes.put(address, offline > LEASES_UNTIL_FORGOTTEN * epoch.lease.toNanos() ? State.FORGOTTEN : state);
        }
    }

    /** Finds out in the background, at most once a lease, whether the address of a replica that is online leads to it. */
    private void reach(Primary primary, ServerInfo server, String address) {
        long now = System.nanoTime();
        if (now - triedAt.getOrDefault(address, now - epoch.lease.toNanos()) >= epoch.lease.toNanos()) {
            triedAt.put(address, now);
            var unused = ask(primary, server, address).thenAccept(answer -> {
                if (answer == Answer.OF_REPLICA) {
                    changes.put(address, State.REACHED);
                }
            });
        }
    }

    private CompletableFuture<Answer> ask(Primary primary, ServerInfo server, String address) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            try (var connection = primary.connectToReplica(address)) {
                                ServerInfo other = ServerInfo.read(connection, "server", "replication")
                                        .orTimeout(Quorum.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                                        .join();
                                if (other.process().isEmpty()) {
                                    return Answer.NONE;
                                } else if (!other.isReplica() && other.process().equals(server.process())) {
                                    return Answer.OF_PRIMARY_ITSELF;
                                } else if (!other.isReplica()
                                        && other.process()
                                                .equals(connection.sync().hget(keyspace.state, "process"))) {
                                    return Answer.PROMOTED;
                                }
                                return other.descendsFrom(server) ? Answer.OF_REPLICA : Answer.OF_STRANGER;
                            }
                        },
                        threads)
                .exceptionally(failure -> isRefusal(failure) ? Answer.REFUSED : Answer.NONE);
    }

    /** A time-out is a {@link ConnectException} too. */
    private static boolean isRefusal(@Nullable Throwable failure) {
        return failure != null
                && ((failure instanceof ConnectException
                                && String.valueOf(failure.getMessage()).contains("refused"))
                        || isRefusal(failure.getCause()));
    }
}
