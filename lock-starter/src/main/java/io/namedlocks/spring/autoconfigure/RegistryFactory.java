package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.NamedLockRegistryCustomizer;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.NamedLocksProperties.Store;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.util.ObjectUtils;
import org.springframework.util.StringUtils;

/** Builds the registry that the settings ask for. It never falls back to memory. */
final class RegistryFactory {
    private static final Log LOG = LogFactory.getLog(NamedLocksAutoConfiguration.class);

    private RegistryFactory() {}

    static NamedLockRegistry create(
            NamedLocksProperties properties,
            ObjectProvider<LockStore> stores,
            ObjectProvider<NamedLockRegistryCustomizer> customizers) {
        NamedLockRegistry.Builder builder = NamedLockRegistry.builder();
        configure(builder, properties, customizers);
        Store chosen = properties.store();
        LockStore store = chosen == Store.MEMORY ? null : stores.getIfAvailable();
        requireBuiltFor(chosen, store);
        if (store == null) {
            requireMemoryIsMeant(chosen);
            LOG.info("Named locks use the memory store, which covers this JVM only."
                    + " To lock across processes, set named-locks.store to redis or jdbc.");
            return builder.build();
        }
        String storeName = chosen == null ? store.name() : nameOf(chosen);
        if (!StringUtils.hasLength(properties.namespace())) {
            throw new StoreSetupException(
                    "Named locks use the " + storeName + " store, but named-locks.namespace is not set.",
                    "Set named-locks.namespace, to the same value in all applications that must exclude each other.");
        }
        NamedLockRegistry registry = builder.store(store).build();
        LOG.info("Named locks use the " + storeName + " store, in namespace '" + properties.namespace() + "', as node "
                + LockNames.quote(registry.spi().admin().nodeName()) + ".");
        return registry;
    }

    /** Applies all settings but the store. */
    static void configure(
            NamedLockRegistry.Builder builder,
            NamedLocksProperties properties,
            ObjectProvider<NamedLockRegistryCustomizer> customizers) {
        set("timeout", properties.timeout(), builder::timeout);
        set("lease", properties.lease(), builder::lease);
        set("node-name", properties.nodeName(), builder::nodeName);
        set("namespace", properties.namespace(), builder::namespace);
        set("shutdown-grace", properties.shutdownGrace(), builder::shutdownGrace);
        set("max-waiters", properties.maxWaiters(), builder::maxWaiters);
        set("documents.expires-after", properties.documents().expiresAfter(), builder::documentExpiry);
        builder.documentsEnabled(properties.documents().enabled());
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    }

    /** Spring AOT settles the store's beans at build time, whatever the property says later. */
    private static void requireBuiltFor(@Nullable Store chosen, @Nullable LockStore store) {
        if (!AotDetector.useGeneratedArtifacts() || chosen == null || chosen == Store.MEMORY) {
            return;
        }
        String built = store == null ? nameOf(Store.MEMORY) : store.name();
        if (Stream.of(Store.values())
                .anyMatch(other -> other != chosen && nameOf(other).equals(built))) {
            throw new StoreSetupException(
                    "named-locks.store is " + nameOf(chosen) + ", but Spring AOT built the application for " + built
                            + ".",
                    "Give named-locks.store the same value when the application is built as when it runs.");
        }
    }

    private static void requireMemoryIsMeant(@Nullable Store chosen) {
        if (chosen != null && chosen != Store.MEMORY) {
            throw new StoreSetupException(
                    "named-locks.store is " + nameOf(chosen) + ", but the application has nothing to connect with.",
                    chosen == Store.REDIS
                            ? "Add spring-boot-starter-data-redis, and set spring.data.redis.* to the server."
                            : "Add spring-boot-starter-jdbc and a driver, and set spring.datasource.* to the database.");
        }
    }

    private static <T> void set(String property, @Nullable T value, Consumer<T> setter) {
        try {
            if (!ObjectUtils.isEmpty(value)) {
                setter.accept(Objects.requireNonNull(value));
            }
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "named-locks." + property + " is not valid: " + failure.getMessage() + ".",
                    "Correct named-locks." + property + "."
                            + (value instanceof Duration
                                    ? " Write the unit, as in 15s: a bare number means milliseconds."
                                    : ""),
                    failure);
        }
    }

    private static String nameOf(Store store) {
        return store.name().toLowerCase(Locale.ROOT);
    }
}
