package io.namedlocks.spring.internal.observe;

import io.micrometer.observation.ObservationRegistry;
import io.namedlocks.spring.internal.declared.Engines;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Starts the slow-hold log and the observations once the singletons are made, and owns their thread. */
public final class LockWatch implements SmartInitializingSingleton, DisposableBean {
    private final ScheduledThreadPoolExecutor timer =
            new ScheduledThreadPoolExecutor(1, LockWatch::daemon, new ThreadPoolExecutor.DiscardPolicy());
    private final BeanFactory beans;
    private final Duration slowHold;

    public LockWatch(BeanFactory beans, Duration slowHold) {
        this.beans = beans;
        this.slowHold = slowHold;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(null, task, "named-locks-watch", 0, false);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Engines.adminOf(beans).ifPresent(admin -> {
            NameTags tags = beans.getBean(Meters.class).tags;
            boolean sharedStore = admin.storeStatus().isPresent();
            beans.getBeanProvider(ObservationRegistry.class)
                    .ifUnique(registry ->
                            admin.addLockListener(new WaitObservations(registry, tags, sharedStore, timer)));
            timer.execute(new SlowHolds(admin, slowHold, beans.getBean(DeclaredLockChecks.class), timer));
        });
    }

    @Override
    public void destroy() {
        timer.shutdownNow();
    }
}
