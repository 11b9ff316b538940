package io.namedlocks.spring.autoconfigure;

import io.micrometer.observation.ObservationRegistry;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.time.Daemons;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.LockCatalog;
import io.namedlocks.spring.internal.observe.CheckedLock;
import io.namedlocks.spring.internal.observe.DeclaredLockChecks;
import io.namedlocks.spring.internal.observe.NameTags;
import io.namedlocks.spring.internal.observe.SlowHolds;
import io.namedlocks.spring.internal.observe.Usages;
import io.namedlocks.spring.internal.observe.WaitObservations;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Starts the slow-hold log, the observations and the checks' data once the singletons are made, and owns their thread. */
final class LockWatch implements SmartInitializingSingleton, DisposableBean {
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
            1, Daemons.named("named-locks-watch"), new ThreadPoolExecutor.DiscardPolicy());
    private final BeanFactory beans;
    private final DeclaredLockChecks checks;
    private final NamedLocksProperties properties;

    LockWatch(BeanFactory beans, DeclaredLockChecks checks, NamedLocksProperties properties) {
        this.beans = beans;
        this.checks = checks;
        this.properties = properties;
    }

    @Override
    public void afterSingletonsInstantiated() {
        NamedLockRegistry bean = beans.getBeanProvider(NamedLockRegistry.class).getIfUnique();
        DefaultRegistry registry = bean == null ? null : Engines.registryOf(bean);
        boolean sharedStore = registry != null && registry.storeStatus().isPresent();
        Usages usages = new Usages();
        List<CheckedLock> locks = beans.getBean(LockCatalog.class).entries().stream()
                .map(entry -> CheckedLock.of(entry, usages))
                .distinct()
                .toList();
        checks.check(locks, sharedStore);
        if (registry == null) {
            return;
        }
        Engine engine = registry.engine();
        if (!locks.isEmpty()) {
            engine.addListener(usages);
        }
        beans.getBeanProvider(ObservationRegistry.class)
                .ifUnique(observations -> engine.addListener(
                        new WaitObservations(observations, beans.getBean(NameTags.class), sharedStore, timer)));
        timer.execute(new SlowHolds(engine, properties.slowHold(), usages, timer));
    }

    @Override
    public void destroy() {
        timer.shutdownNow();
    }
}
