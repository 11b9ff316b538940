package io.namedlocks.store.redis;

import io.namedlocks.LockStoreException;
import io.namedlocks.store.StoreSetupException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Turns what Lettuce, Redis and the scripts say into a cause and, where the set-up is at fault, a mend. */
final class Failures {
    /** The end of a sentence that tells how to vouch for a service. */
    static final String TRUST =
            "set named-locks.redis.trust-failover=true (without Spring, RedisLockStore.trustFailover()).";

    private record Known(Pattern sign, String problem, String action) {
        Known(String sign, String problem, String action) {
            this(Pattern.compile(sign), problem, action);
        }
    }

    private static final List<Known> KNOWN = List.of(
            new Known(
                    "WRONGPASS|NOAUTH|without any password configured",
                    "Redis refused the user name or password",
                    "Correct them in the Redis connection settings (in Spring Boot, spring.data.redis.username and"
                            + " spring.data.redis.password, or those beside named-locks.redis.url)."),
            new Known(
                    "NOPERM|user executing the script|ACL failure",
                    "The Redis user lacks a permission",
                    "Allow it: ACL SETUSER <user> ~named-locks:* &named-locks:* +@connection +@scripting +@hash"
                            + " +@sortedset +@pubsub +exists +unlink +time +info +wait, and on a cluster"
                            + " +cluster|nodes."),
            new Known(
                    "NOFORMAT|WRONGTYPE",
                    "The namespace's keys in Redis are in a format that this version does not know",
                    "Upgrade Named Locks, or choose another namespace."),
            new Known(
                    "^MOVED ",
                    "The Redis server is part of a cluster, and another node holds the namespace",
                    "Connect to it as a cluster (in Spring Boot, with spring.data.redis.cluster.nodes or named-locks.redis.cluster)."));

    private Failures() {}

    /** The failure of a call. */
    static LockStoreException explain(Throwable failure) {
        Throwable cause = unwrap(failure);
        if (cause instanceof LockStoreException own) {
            return own;
        }
        StringBuilder said = new StringBuilder();
        for (Throwable each = cause; each != null; each = each.getCause()) {
            String message = describe(each);
            for (Known known : KNOWN) {
                if (known.sign().matcher(message).find()) {
                    return new StoreSetupException(known.problem() + " (" + message + ").", known.action(), cause);
                }
            }
            if (said.indexOf(message) < 0) {
                said.append(said.isEmpty() ? "" : ": ").append(message);
            }
        }
        return new LockStoreException("Redis can't be used (" + said + ").", cause);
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

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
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
