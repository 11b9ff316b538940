package io.namedlocks.spring.internal.declared;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.store.StoreSetupException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;

/** Finds the engine behind a registry bean. */
public final class Engines {
    private Engines() {}

    /** The engine, or null if the registry is a mock or another implementation. */
    public static @Nullable Engine find(NamedLockRegistry registry) {
        DefaultRegistry ours = registryOf(registry);
        return ours == null ? null : ours.engine();
    }

    /** The registry behind any proxy, or null where {@link #find} gives null. */
    public static @Nullable DefaultRegistry registryOf(NamedLockRegistry registry) {
        Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(registry), registry);
        return target instanceof DefaultRegistry ours ? ours : null;
    }

    /** The engine, for what can't keep its promises without one. */
    public static Engine of(NamedLockRegistry registry) {
        Engine engine = find(registry);
        if (engine == null) {
            throw new StoreSetupException(
                    "Annotated methods can't be locked with the NamedLockRegistry bean, which is a "
                            + registry.getClass().getName() + ".",
                    "Make the bean with NamedLockRegistry.builder() or inMemory(), or mark one that is made so as @Primary.");
        }
        return engine;
    }
}
