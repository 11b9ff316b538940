package io.namedlocks.spring.autoconfigure;

import io.micrometer.observation.ObservationRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.NamedLocksProperties;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.DeclaredLockChecks;
import io.namedlocks.spring.internal.observe.NameTags;
import io.namedlocks.spring.internal.observe.SlowHolds;
import io.namedlocks.spring.internal.observe.Usages;
import io.namedlocks.spring.internal.observe.WaitObservations;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Starts the slow-hold log, the observations and the checks' data once the singletons are made, and owns their thread. */
final class LockWatch implements SmartInitializingSingleton, DisposableBean {
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, LockWatch::daemon, new ThreadPoolExecutor.DiscardPolicy());
    private final BeanFactory beans;
    private final DeclaredLockChecks checks;
    private final NamedLocksProperties properties;

    LockWatch(BeanFactory beans, DeclaredLockChecks checks, NamedLocksProperties properties) {
        this.beans = beans;
        this.checks = checks;
        this.properties = properties;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(null, task, "named-locks-watch", 0, false);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Optional<LockAdmin> registry = Engines.adminOf(beans);
        boolean sharedStore = registry.flatMap(LockAdmin::storeStatus).isPresent();
        Usages usages = new Usages();
        boolean hasLocks = checks.check(beans.getBean(MethodCatalog.class), usages, sharedStore);
        registry.ifPresent(admin -> {
            if (hasLocks) {
                admin.addLockListener(usages);
            }
            beans.getBeanProvider(ObservationRegistry.class)
                    .ifUnique(observations -> admin.addLockListener(
                            new WaitObservations(observations, beans.getBean(NameTags.class), sharedStore, timer)));
            timer.execute(new SlowHolds(admin, properties.slowHold(), usages, timer));
        });
    }

    @Override
    public void destroy() {
        timer.shutdownNow();
    }
}
