package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.DeclaredRound;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Sets up all meters. It waits for the singletons, because a meter registry that is made too early misses its filters. */
public final class Meters implements SmartInitializingSingleton {
    final NameTags tags;
    private final MethodCatalog catalog;

    public Meters(MethodCatalog catalog, NamedLocksProperties.Meters settings) {
        this.catalog = catalog;
        this.tags = new NameTags(settings.namePatterns(), settings.maxNames());
    }

    /** The primary registry passes the meters on to the others. Without one, each gets its own. */
    @Override
    public void afterSingletonsInstantiated() {
        catalog.forEach((bean, declared) -> tags.declare(declared.label()));
        Engines.adminOf(catalog.beans()).ifPresent(admin -> {
            ObjectProvider<MeterRegistry> all = catalog.beans().getBeanProvider(MeterRegistry.class);
            MeterRegistry primary = all.getIfUnique();
            (primary != null ? List.of(primary) : all).forEach(target -> record(admin, target));
        });
    }

    private void record(LockAdmin admin, MeterRegistry target) {
        NamedLockRegistry registry = catalog.beans().getBean(NamedLockRegistry.class);
        LockMeters locks = new LockMeters(target, tags, admin);
        catalog.all(DeclaredLock.class).forEach(lock -> locks.declare(lock.label(), lock.mode()));
        admin.addLockListener(locks);
        RoundMeters rounds = new RoundMeters(target, tags);
        for (DeclaredRound round : catalog.all(DeclaredRound.class)) {
            String label = round.label();
            rounds.declare(label, round.options(catalog.beans()).apply(registry.round("any"))::period);
            // The start-up does not wait for the store. If that is down, the first call brings the time.
            var unused = CompletableFuture.runAsync(() -> admin.rounds(label, "", 1).stream()
                    .filter(last -> last.name().equals(label))
                    .forEach(last -> rounds.succeeded(label, last.lastSuccess())));
        }
        admin.addRoundListener(rounds);
        registry.documents().addListener(new DocumentMeters(target));
    }

    /** The one counter of skips that locks and rounds share. */
    static Counter skipped(MeterRegistry registry, Tags name) {
        return Counter.builder("named.lock.skipped")
                .description("Calls skipped because the lock was not available or the round was not due")
                .tags(name)
                .register(registry);
    }
}
