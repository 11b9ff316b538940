package io.namedlocks.spring.internal.declared;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.store.StoreSetupException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** Finds the engine of the registry bean. A mock has none. */
public final class Engines {
    private Engines() {}

    /** The view of the application's one registry, unless it has none, several or a mock. */
    public static Optional<LockAdmin> adminOf(BeanFactory beans) {
        return adminOf(beans.getBeanProvider(NamedLockRegistry.class).getIfUnique());
    }

    public static Optional<LockAdmin> adminOf(@Nullable NamedLockRegistry registry) {
        return Optional.ofNullable(registry).map(NamedLockRegistry::spi).map(LockEngine::admin);
    }

    /** The engine, for what can't keep its promises without one. */
    public static LockEngine of(NamedLockRegistry registry) {
        return Optional.ofNullable(registry.spi())
                .orElseThrow(() -> new StoreSetupException(
                        "Annotated methods can't be locked with the NamedLockRegistry bean, which is a "
                                + registry.getClass().getName() + ".",
                        "Make the bean with NamedLockRegistry.builder() or inMemory(), or mark one that is made so as @Primary."
                                + " A decorator must pass on spi()."));
    }
}
