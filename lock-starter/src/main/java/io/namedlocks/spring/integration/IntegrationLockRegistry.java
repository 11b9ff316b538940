package io.namedlocks.spring.integration;

import io.namedlocks.NamedLockRegistry;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import org.springframework.integration.support.locks.LockRegistry;
import org.springframework.util.ClassUtils;

/**
 * Spring Integration's {@link LockRegistry} on named locks, for its aggregators, its leader initiator and code that was written
 * for it. It keeps nothing for an idle key, and its locks need no renewal.
 */
public final class IntegrationLockRegistry implements LockRegistry<Lock> {
    private final NamedLockRegistry locks;
    private final String prefix;

    /** A key's lock has the name {@code integration:} and the key. */
    public IntegrationLockRegistry(NamedLockRegistry locks) {
        this(locks, "integration:");
    }

    /** A key's lock has the name {@code prefix} and the key. With an empty prefix, keys are the names that other code locks. */
    public IntegrationLockRegistry(NamedLockRegistry locks, String prefix) {
        this.locks = Objects.requireNonNull(locks, "locks");
        this.prefix = Objects.requireNonNull(prefix, "prefix");
    }

    /**
     * As {@link NamedLockRegistry#asLock}.
     *
     * @throws IllegalArgumentException unless the key is a string, a UUID, an integer or a long, and makes a valid name
     */
    @Override
    public Lock obtain(Object key) {
        if (key instanceof String || key instanceof UUID || key instanceof Integer || key instanceof Long) {
            return locks.asLock(prefix + key);
        }
        throw new IllegalArgumentException(
                "A lock's key must be a String, UUID, Integer or Long, whose text is the same on every node, but is "
                        + ClassUtils.getDescriptiveType(key));
    }
}
