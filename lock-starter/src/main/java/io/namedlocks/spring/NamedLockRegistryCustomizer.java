package io.namedlocks.spring;

import io.namedlocks.NamedLockRegistry;

/**
 * A bean that changes the starter's registry before it is built, after the {@code named-locks.*} settings are applied.
 * Several run in their {@code @Order}. The store is not theirs to set: declare a {@code LockStore} bean for that.
 *
 * <pre>{@code
 * @Bean
 * NamedLockRegistryCustomizer auditedLocks(LockListener audit) {
 *     return builder -> builder.listener(audit);
 * }
 * }</pre>
 */
@FunctionalInterface
public interface NamedLockRegistryCustomizer {

    /** Changes the builder. */
    void customize(NamedLockRegistry.Builder builder);
}
