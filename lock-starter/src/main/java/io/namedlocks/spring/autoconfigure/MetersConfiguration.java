package io.namedlocks.spring.autoconfigure;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.DeclaredRound;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.DocumentMeters;
import io.namedlocks.spring.internal.observe.LockMeters;
import io.namedlocks.spring.internal.observe.MeterTargets;
import io.namedlocks.spring.internal.observe.NameTags;
import io.namedlocks.spring.internal.observe.RoundMeters;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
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
            ConfigurableListableBeanFactory beans, NameTags tags, MethodCatalog catalog) {
        return () -> {
            catalog.forEach((bean, declared) -> tags.declare(declared.label()));
            Engines.adminOf(beans).ifPresent(admin -> {
                NamedLockRegistry registry = beans.getBean(NamedLockRegistry.class);
                for (MeterRegistry target : MeterTargets.of(beans.getBeanProvider(MeterRegistry.class))) {
                    LockMeters locks = new LockMeters(target, tags, admin);
                    catalog.all(DeclaredLock.class).forEach(lock -> locks.declare(lock.label(), lock.mode()));
                    admin.addLockListener(locks);
                    RoundMeters rounds = new RoundMeters(target, tags);
                    for (DeclaredRound round : catalog.all(DeclaredRound.class)) {
                        String label = round.label();
                        rounds.declare(label, round.options(beans).apply(registry.round("any"))::period);
                        // The start-up does not wait for the store. If that is down, the first call brings the time.
                        var unused = CompletableFuture.runAsync(() -> admin.rounds(label, "", 1).stream()
                                .filter(last -> last.name().equals(label))
                                .forEach(last -> rounds.succeeded(label, last.lastSuccess())));
                    }
                    admin.addRoundListener(rounds);
                    registry.documents().addListener(new DocumentMeters(target));
                }
            });
        };
    }
}
