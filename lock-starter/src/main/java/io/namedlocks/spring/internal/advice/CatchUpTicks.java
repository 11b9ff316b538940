package io.namedlocks.spring.internal.advice;

import io.namedlocks.spi.RoundListener;
import io.namedlocks.spring.internal.declared.DeclaredRound;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Adds a tick for a scheduled round whose timer has fired too early. After a restart, or when another node has stopped, a
 * timer is out of step with the rounds. Its next tick could come almost two periods after the last round.
 */
public final class CatchUpTicks implements RoundListener, SmartInitializingSingleton, DisposableBean {

    /** The share of a period by which the tick is late, so that a timer that is in step comes first. */
    private static final int MARGIN = 20;

    private final MethodCatalog catalog;
    private final TaskSchedulerRouter scheduler = new TaskSchedulerRouter();
    private final Map<String, DeclaredRound> byLabel = new HashMap<>();
    private final Map<String, Future<?>> planned = new ConcurrentHashMap<>();

    public CatchUpTicks(MethodCatalog catalog) {
        this.catalog = catalog;
        scheduler.setBeanFactory(catalog.beans());
    }

    /** Beside a period of its own, each of a round's ticks is meant to be only a chance. */
    @Override
    public void afterSingletonsInstantiated() {
        catalog.all(DeclaredRound.class).stream()
                .filter(round -> round.period() == null && !round.schedules().isEmpty())
                .forEach(round -> byLabel.put(round.label(), round));
        if (!byLabel.isEmpty()) {
            Engines.adminOf(catalog.beans()).ifPresent(admin -> admin.addRoundListener(this));
        }
    }

    @Override
    public void callEnded(Call call) {
        DeclaredRound round = byLabel.get(call.label());
        Duration delay = call.dueIn().plus(call.period().dividedBy(MARGIN));
        if (round == null || call.dueIn().isZero() || delay.compareTo(call.period()) >= 0) {
            return;
        }
        timerOf(round)
                .ifPresent(timer -> planned.compute(round.label(), (same, earlier) -> {
                    if (earlier != null) {
                        earlier.cancel(false);
                    }
                    return scheduler.schedule(
                            timer.getTask().getRunnable(), Instant.now().plus(delay));
                }));
    }

    /** Spring's own task, which has the method's scheduler, observation and error handling. It is named for the method, on its class or the proxy's. */
    private Optional<ScheduledTask> timerOf(DeclaredRound round) {
        Pattern name = Pattern.compile(
                "(" + Pattern.quote(round.method().getDeclaringClass().getName()) + "|"
                        + Pattern.quote(round.beanType().getName()) + ")(\\$\\$.*)?\\."
                        + Pattern.quote(round.method().getName()));
        return catalog.beans().getBeanProvider(ScheduledTaskHolder.class).stream()
                .flatMap(holder -> holder.getScheduledTasks().stream())
                .filter(task -> name.matcher(task.toString()).matches())
                .findAny();
    }

    @Override
    public void destroy() {
        planned.values().forEach(tick -> tick.cancel(false));
        scheduler.destroy();
    }
}
