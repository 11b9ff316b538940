package io.namedlocks.spring.internal.advice;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.LockCatalog;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import io.namedlocks.spring.internal.tx.TransactionRules;
import io.namedlocks.spring.internal.tx.TransactionalMethods;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.task.TaskDecorator;

/**
 * Puts the lock around annotated methods. Its order is just outside that of transactions and caching, and well inside
 * that of method security. {@code @Async} and {@code @Retryable} put themselves outside all advisor beans.
 */
public final class LockAdvisor implements PointcutAdvisor, MethodInterceptor, Ordered, SmartInitializingSingleton {
    public static final int ORDER = LOWEST_PRECEDENCE - 1;

    private final LockCatalog catalog;
    private final ConfigurableListableBeanFactory beans;
    private final Pointcut pointcut;
    private final Map<Class<?>, Map<Method, MethodInterceptor>> bound = new ConcurrentHashMap<>();

    /** The registry is looked up at the first call, because advisors are made before ordinary beans may be. */
    public LockAdvisor(LockCatalog catalog, ConfigurableListableBeanFactory beans) {
        this.catalog = catalog;
        this.beans = beans;
        this.pointcut = new LockPointcut(catalog);
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Class<?> type = Objects.requireNonNull(invocation.getThis()).getClass();
        Map<Method, MethodInterceptor> methods = bound.get(type);
        MethodInterceptor interceptor = methods == null ? null : methods.get(invocation.getMethod());
        if (interceptor == null) {
            interceptor = bind(invocation.getMethod(), type);
            bound.computeIfAbsent(type, key -> new ConcurrentHashMap<>()).put(invocation.getMethod(), interceptor);
        }
        return interceptor.invoke(invocation);
    }

    private MethodInterceptor bind(Method method, Class<?> type) {
        DeclaredLock lock = Objects.requireNonNull(catalog.find(method, type), method::toString);
        boolean transactional = catalog.isTransactional(lock);
        boolean suspends =
                transactional && TransactionalMethods.suspendsCaller(beans, lock.method(), lock.beanType(), ORDER);
        LockedMethod locked = new LockedMethod(lock, registryOf(beans).engine(), transactional, suspends);
        return switch (lock.returns()) {
            case VALUE, AWAITED_FUTURE -> new BlockingCalls(locked);
            case STAGE ->
                new StageCalls(
                        locked,
                        beans.getBeanProvider(TaskDecorator.class)
                                .orderedStream()
                                .toList());
            case MONO, FLUX -> ReactiveCalls.of(locked);
        };
    }

    /** The registry that annotated methods use. */
    public static DefaultRegistry registryOf(BeanFactory beans) {
        NamedLockRegistry bean = beans.getBean(NamedLockRegistry.class);
        Engine engine = Engines.of(bean);
        if (OptionalLibraries.TRANSACTIONS) {
            // A ready-made singleton or a parent's bean has missed the post-processor.
            TransactionRules.applyTo(engine);
        }
        return Objects.requireNonNull(Engines.registryOf(bean));
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!catalog.entries().isEmpty()) {
            registryOf(beans);
        }
        ProxyCheck.verifyAll(catalog, beans, LockAdvisor.class);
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
        return ORDER;
    }
}
