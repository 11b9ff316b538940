package io.namedlocks.spring.internal.advice;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.DeclaredRound;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import io.namedlocks.spring.internal.declared.TransactionalMethods;
import io.namedlocks.spring.internal.tx.TransactionRules;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.ClassUtils;

/**
 * Puts rounds and locks around annotated methods. Its order is just outside that of transactions and caching, and well
 * inside that of method security. {@code @Async} and {@code @Retryable} put themselves outside all advisor beans.
 */
public final class LockAdvisor extends StaticMethodMatcherPointcutAdvisor implements SmartInitializingSingleton {

    private static final long serialVersionUID = 1;

    private final transient MethodCatalog catalog;
    private final transient ConfigurableListableBeanFactory beans;
    private final transient Map<Class<?>, Map<Method, MethodInterceptor>> bound = new ConcurrentHashMap<>();

    /** Other beans are looked up later, because advisors are made before ordinary beans may be. */
    public LockAdvisor(MethodCatalog catalog, ConfigurableListableBeanFactory beans) {
        this.catalog = catalog;
        this.beans = beans;
        if (OptionalLibraries.REACTOR) {
            ReactiveSteps.install();
        }
        setOrder(LOWEST_PRECEDENCE - 1);
        setClassFilter(type -> !catalog.declaredBy(type).isEmpty());
        setAdvice((MethodInterceptor) call -> adapterOf(
                        call.getMethod(), Objects.requireNonNull(call.getThis()).getClass())
                .invoke(call));
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        return !catalog.find(method, type).isEmpty();
    }

    /** Binding makes beans, whose start-up may call a guarded method, so it runs outside the map's locks. */
    private MethodInterceptor adapterOf(Method method, Class<?> type) {
        Map<Method, MethodInterceptor> methods = bound.get(type);
        MethodInterceptor adapter = methods == null ? null : methods.get(method);
        if (adapter == null) {
            adapter = adapt(catalog.find(method, type).stream().map(this::bind).toList());
            bound.computeIfAbsent(type, key -> new ConcurrentHashMap<>()).put(method, adapter);
        }
        return adapter;
    }

    private MethodInterceptor adapt(List<BoundGuard> guards) {
        return switch (guards.get(0).declared.returns()) {
            case VALUE, AWAITED_FUTURE -> new BlockingCalls(guards);
            case STAGE ->
                new StageCalls(
                        guards,
                        beans.getBeanProvider(TaskDecorator.class)
                                .orderedStream()
                                .toList());
            case MONO, FLUX -> ReactiveCalls.of(guards);
            case SUSPEND, FLOW -> CoroutineCalls.of(guards);
        };
    }

    private BoundGuard bind(GuardedMethod declared) {
        LockEngine engine = Engines.of(beans.getBean(NamedLockRegistry.class));
        if (OptionalLibraries.TRANSACTIONS) {
            TransactionRules.applyTo(
                    engine); // A ready-made singleton or a parent's bean has missed the post-processor.
        }
        String transaction = catalog.isTransactional(declared)
                ? ClassUtils.getQualifiedMethodName(declared.method(), declared.beanType())
                : null;
        return new BoundGuard(
                declared,
                declared instanceof DeclaredLock lock
                        ? engine.prepareLock(lock::configure, lock.ifAvailable(), transaction)
                        : engine.prepareRound(((DeclaredRound) declared).options(beans), transaction),
                transaction != null
                        && TransactionalMethods.suspendsCaller(
                                beans, declared.method(), declared.beanType(), getOrder()));
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<String, String> rounds = new HashMap<>();
        Set<Class<?>> seen = new HashSet<>();
        catalog.forEach((bean, declared) -> {
            var unused = bind(declared); // Refuses a bad schedule or registry now.
            if (catalog.wasInitialized(bean) && beans.containsSingleton(bean)) {
                ProxyCheck.verify(bean, beans.getBean(bean), declared, catalog.isTransactional(declared));
                if (seen.add(declared.beanType())) {
                    ProxyCheck.warnOfFinalMethods(beans.getBean(bean));
                }
            }
            String other = declared instanceof DeclaredRound
                    ? rounds.put(declared.label(), declared.owner() + " of bean " + LockNames.quote(bean))
                    : null;
            if (other != null) {
                throw declared.refuse(
                        "its name " + LockNames.quote(declared.label()) + " is also that of " + other
                                + ", and each would take the other's rounds.",
                        "Give each method its own name. To keep them from running at once, add one @NamedLock to both.");
            }
        });
    }
}
