package io.namedlocks.spring.autoconfigure;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.LockCatalog;
import io.namedlocks.spring.internal.observe.LockMeters;
import io.namedlocks.spring.internal.observe.MeterTargets;
import io.namedlocks.spring.internal.observe.NameTags;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Records the registry's meters wherever the application has a {@link MeterRegistry}, with or without Actuator. */
@Configuration(proxyBeanMethods = false)
final class MetersConfiguration {
    @Bean
    NameTags namedLockNameTags(NamedLocksProperties properties) {
        return new NameTags(
                properties.meters().namePatterns(), properties.meters().maxNames());
    }

    /** Waits for the singletons, because a meter registry that is made too early misses its filters. */
    @Bean
    SmartInitializingSingleton namedLockMeters(
            ObjectProvider<MeterRegistry> meterRegistries,
            ObjectProvider<NamedLockRegistry> locks,
            NameTags tags,
            LockCatalog catalog) {
        return () -> locks.ifUnique(registry -> {
            List<DeclaredLock> declared =
                    catalog.entries().stream().map(LockCatalog.Entry::lock).toList();
            declared.forEach(lock -> tags.declare(lock.label()));
            Engine engine = Engines.find(registry);
            if (engine == null) {
                return;
            }
            for (MeterRegistry target : MeterTargets.of(meterRegistries)) {
                LockMeters meters = new LockMeters(target, tags, engine);
                declared.forEach(lock -> meters.declare(lock.label(), lock.mode()));
                engine.addListener(meters);
            }
        });
    }
}
