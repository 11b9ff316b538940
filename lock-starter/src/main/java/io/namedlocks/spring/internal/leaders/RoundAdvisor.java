package io.namedlocks.spring.internal.leaders;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.internal.advice.LockAdvisor;
import io.namedlocks.spring.internal.advice.LockPointcut;
import io.namedlocks.spring.internal.advice.ProxyCheck;
import io.namedlocks.spring.internal.observe.MeterTargets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.task.TaskDecorator;

/** Puts a round around annotated methods, just outside their locks: a skipped round takes no lock and no transaction. */
public final class RoundAdvisor implements PointcutAdvisor, MethodInterceptor, Ordered, SmartInitializingSingleton {
    private final RoundCatalog catalog;
    private final ConfigurableListableBeanFactory beans;
    private final Pointcut pointcut;
    private final Map<DeclaredRound, RoundCalls> bound = new ConcurrentHashMap<>();

    /** Other beans are looked up later, because advisors are made before ordinary beans may be. */
    public RoundAdvisor(RoundCatalog catalog, ConfigurableListableBeanFactory beans) {
        this.catalog = catalog;
        this.beans = beans;
        this.pointcut = new LockPointcut(catalog);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Class<?> type = Objects.requireNonNull(call.getThis()).getClass();
        return callsOf(Objects.requireNonNull(catalog.find(call.getMethod(), type)))
                .invoke(call);
    }

    /** Binding makes beans, whose start-up may call a round, so it runs outside the map's locks. */
    private RoundCalls callsOf(DeclaredRound round) {
        RoundCalls known = bound.get(round);
        if (known != null) {
            return known;
        }
        RoundCalls made = new RoundCalls(
                round,
                new ScheduleReader(beans).read(round),
                LockAdvisor.registryOf(beans),
                catalog.isTransactional(round),
                beans.getBeanProvider(TaskDecorator.class).orderedStream().toList());
        return Objects.requireNonNullElse(bound.putIfAbsent(round, made), made);
    }

    @Override
    public void afterSingletonsInstantiated() {
        ProxyCheck.verifyAll(catalog, beans, RoundAdvisor.class);
        Map<String, String> owners = new HashMap<>();
        catalog.forEach((bean, round) -> {
            String other = owners.put(round.name(), round.owner() + " of bean " + LockNames.quote(bean));
            if (other != null) {
                throw round.refuse(
                        "its name " + LockNames.quote(round.name()) + " is also that of " + other
                                + ", and each would take the other's rounds.",
                        "Give each method its own name. To keep them from running at once, add one @NamedLock to both.");
            }
            RoundCalls calls = callsOf(round);
            MeterTargets.of(beans.getBeanProvider(MeterRegistry.class)).forEach(calls::recordTo);
        });
    }

    @Override
    public Pointcut getPointcut() {
        return pointcut;
    }

    @Override
    public Advice getAdvice() {
        return this;
    }

    @Override
    public int getOrder() {
        return LockAdvisor.ORDER - 1;
    }
}
