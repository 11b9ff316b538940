package io.namedlocks.store.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.namedlocks.store.StoreSetupException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a server says of itself. {@code INFO} is sent on its own, since some services forbid it in scripts, and any field
 * may be missing.
 *
 * @param denial what the server answered in place of a section, if it refused one
 */
record ServerInfo(Map<String, String> fields, String denial) {
    private static final Pattern DENIED = Pattern.compile("^(NOPERM|ERR unknown command).*", Pattern.DOTALL);
    private static final Pattern ONLINE = Pattern.compile("ip=([^,\\s]+),port=(\\d+),state=online");

    static CompletableFuture<ServerInfo> read(StatefulRedisConnection<String, String> connection, String... sections) {
        CompletableFuture<ServerInfo> all = CompletableFuture.completedFuture(new ServerInfo(Map.of(), ""));
        for (String section : sections) {
            CompletableFuture<String> text = connection.async().info(section).toCompletableFuture();
            all = all.thenCompose(info -> text.handle(info::and));
        }
        return all;
    }

    private ServerInfo and(String text, @Nullable Throwable failure) {
        if (failure != null) {
            if (DENIED.matcher(String.valueOf(failure.getMessage())).matches()) {
                return new ServerInfo(fields, String.valueOf(failure.getMessage()));
            }
            throw new CompletionException(failure);
        }
        Map<String, String> more = new HashMap<>(fields);
        text.lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> more.put(pair[0], pair[1].strip()));
        return new ServerInfo(more, denial);
    }

    String get(String field) {
        return fields.getOrDefault(field, "");
    }

    /** What tells this server process from any other, or nothing. A replication id changes more often, which is safe. */
    String process() {
        return fields.getOrDefault("run_id", get("master_replid"));
    }

    /** What tells this promotion from any other, or nothing. Redis resets it to zeros when it frees its backlog. */
    String promotion() {
        return get("master_replid2").replaceFirst("^0+$", "");
    }

    boolean isReplica() {
        return !fields.getOrDefault("role", "master").equals("master");
    }

    /** Whether this server has been a replica of the other since the other became primary. */
    boolean descendsFrom(ServerInfo primary) {
        String history = primary.get("master_replid");
        return !history.isEmpty() && (history.equals(get("master_replid")) || history.equals(promotion()));
    }

    /** Whether a service that moves the address at a failover runs the server. */
    boolean isManaged() {
        return get("os").startsWith("Amazon ElastiCache");
    }

    /** The {@code host:port} of each replica that is in step, with a {@code '} for each earlier one that has the same. */
    Set<String> replicas() {
        Set<String> addresses = new LinkedHashSet<>();
        for (int i = 0; fields.containsKey("slave" + i); i++) {
            Matcher replica = ONLINE.matcher(get("slave" + i));
            if (replica.find()) {
                StringBuilder address = new StringBuilder(replica.group(1) + ":" + replica.group(2));
                while (!addresses.add(address.toString())) {
                    address.append('\'');
                }
            }
        }
        return addresses;
    }

    /** Refuses a server that can't keep locks. */
    ServerInfo check(boolean trustFailover) {
        if (isReplica()) {
            throw new StoreSetupException(
                    "The Redis server is not a primary.", "Give the primary's address, or connect through Sentinel.");
        }
        if (get("maxmemory_policy").startsWith("allkeys")) {
            throw new StoreSetupException(
                    "Redis has a maxmemory-policy that can evict held locks (" + get("maxmemory_policy") + ").",
                    "Set maxmemory-policy to noeviction or to a volatile-* policy, or use another Redis for locks.");
        }
        if (process().isEmpty() && !trustFailover) {
            String cause =
                    denial.isEmpty() ? "has neither run_id nor master_replid in INFO" : "denies INFO (" + denial + ")";
            throw new StoreSetupException(
                    "Redis " + cause + ", so neither a restart nor a failover can be seen.",
                    (denial.isEmpty() ? "" : "Allow it: ACL SETUSER <user> +info. ")
                            + "If the service loses no acknowledged write at a failover, " + Failures.TRUST);
        }
        return this;
    }
}
