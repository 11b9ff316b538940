package io.namedlocks.store.redis;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.StoreSetupException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Turns what Lettuce, Redis and the scripts say into a cause and, where the set-up is at fault, a fix. */
final class Failures {
    /** The end of a sentence that tells how to vouch for a service. */
    static final String TRUST =
            "set named-locks.redis.trust-failover=true (without Spring, RedisLockStore.trustFailover()).";

    private record KnownError(Pattern sign, String problem, String action) {
        KnownError(String sign, String problem, String action) {
            this(Pattern.compile(sign), problem, action);
        }
    }

    private static final List<KnownError> KNOWN = List.of(
            new KnownError(
                    "WRONGPASS|NOAUTH|without any password configured",
                    "Redis refused the user name or password",
                    "Correct them in the Redis connection settings (in Spring Boot, spring.data.redis.username and"
                            + " spring.data.redis.password, or those beside named-locks.redis.url)."),
            new KnownError(
                    "NOPERM|user executing the script|ACL failure",
                    "The Redis user lacks a permission",
                    "Allow it: ACL SETUSER <user> ~named-locks:* &named-locks:* +@connection +@scripting +@hash"
                            + " +@sortedset +@pubsub +exists +unlink +time +info +wait, and on a cluster"
                            + " +cluster|nodes."),
            new KnownError(
                    "NOFORMAT|WRONGTYPE",
                    "The namespace's keys in Redis are in a format that this version does not know",
                    "Upgrade Named Locks, or choose another namespace."),
            new KnownError(
                    "^MOVED ",
                    "The Redis server is part of a cluster, and another node holds the namespace",
                    "Connect to it as a cluster (in Spring Boot, with spring.data.redis.cluster.nodes or named-locks.redis.cluster)."));

    private Failures() {}

    /** The failure of a call. */
    static LockStoreException explain(Throwable failure) {
        StringBuilder said = new StringBuilder();
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof LockStoreException own) {
                return own;
            } else if (each instanceof CompletionException) {
                continue;
            }
            String message = describe(each);
            for (KnownError known : KNOWN) {
                if (known.sign().matcher(message).find()) {
                    return new StoreSetupException(known.problem() + " (" + message + ").", known.action(), each);
                }
            }
            if (said.indexOf(message) < 0) {
                said.append(said.isEmpty() ? "" : ": ").append(message);
            }
        }
        return new LockStoreException("Redis can't be used (" + said + ").", failure);
    }

    /** The failure to open the store. */
    static StoreSetupException explainAtStart(Throwable failure) {
        LockStoreException explained = explain(failure);
        return explained instanceof StoreSetupException setup
                ? setup
                : new StoreSetupException(
                        String.valueOf(explained.getMessage()),
                        "Check that Redis runs, and the address and TLS settings (in Spring Boot, spring.data.redis.* or named-locks.redis.*).",
                        explained.getCause());
    }

    private static String describe(Throwable failure) {
        if (failure instanceof TimeoutException) {
            return "no answer in time";
        }
        if (failure instanceof CancellationException) {
            return "the connection was closed";
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
