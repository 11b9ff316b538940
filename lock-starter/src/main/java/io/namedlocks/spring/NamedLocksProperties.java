package io.namedlocks.spring;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * The settings under {@code named-locks}.
 *
 * @param store Where the locks live. The default, memory, covers this JVM only. It must be set beside a namespace, a Redis or a
 *     database that is not embedded, and on a cloud platform.
 * @param namespace Applications exclude each other only within one namespace. Required with a shared store.
 * @param timeout Longest wait for a lock, unless the request or the annotation sets its own.
 * @param lease How long a silent node keeps its locks. At least 1s. Use one value on all nodes.
 * @param slowHold A longer hold is reported while it lasts.
 * @param nodeName Name of this node in queries and messages. By default it has the host and the process id.
 * @param shutdownGrace How long shutdown waits for holders to finish before it takes their locks away.
 * @param maxWaiters How many requests may wait on this node before further ones are refused.
 * @param meters The name tag of the meters.
 * @param documents Document locks.
 */
@ConfigurationProperties("named-locks")
public record NamedLocksProperties(
        @Nullable Store store,
        @Nullable String namespace,
        @DefaultValue("30s") Duration timeout,
        @DefaultValue("15s") Duration lease,
        @DefaultValue("5s") Duration slowHold,
        @Nullable String nodeName,
        @DefaultValue("10s") Duration shutdownGrace,
        @DefaultValue("120000") int maxWaiters,
        @DefaultValue Meters meters,
        @DefaultValue Documents documents) {

    /** Checks what the registry's builder does not. */
    public NamedLocksProperties {
        Assert.isTrue(
                slowHold.compareTo(Duration.ZERO) > 0,
                () -> "named-locks.slow-hold must be positive, but is " + slowHold);
    }

    /** Where the locks live. */
    public enum Store {
        /** In this JVM. Other processes are not excluded. */
        MEMORY,
        /** In the application's Redis. */
        REDIS,
        /** In the application's SQL database. */
        JDBC
    }

    /**
     * The settings under {@code named-locks.meters}.
     *
     * @param namePatterns Patterns such as tenant:*:report, where * is any text. The first that matches a lock's name is
     *     its name tag, unless the request has a label.
     * @param maxNames Most name tags taken from labels and name prefixes. Further ones are counted as "other".
     */
    public record Meters(
            @DefaultValue List<String> namePatterns,
            @DefaultValue("100") int maxNames) {
        /** Checks the cap. */
        public Meters {
            Assert.isTrue(maxNames >= 0, () -> "named-locks.meters.max-names must not be negative, but is " + maxNames);
        }
    }

    /**
     * The settings under {@code named-locks.documents}.
     *
     * @param enabled Whether documents can be locked.
     * @param expiresAfter How long a document lock lasts without a renewal, unless it asks for its own expiry. By
     *     default, until it is unlocked.
     * @param breakAuthority The Spring Security authority that lets a user unlock other people's documents.
     */
    public record Documents(
            @DefaultValue("true") boolean enabled,
            @Nullable Duration expiresAfter,
            @DefaultValue("BREAK_DOCUMENT_LOCKS") String breakAuthority) {
        /** Refuses an expiry that can only be a number whose unit was forgotten. */
        public Documents {
            Assert.isTrue(
                    expiresAfter == null || expiresAfter.compareTo(Duration.ofSeconds(1)) >= 0,
                    () -> "named-locks.documents.expires-after must be at least 1s, but is " + expiresAfter
                            + ". Write the unit, as in 30m: a bare number means milliseconds.");
        }
    }
}
