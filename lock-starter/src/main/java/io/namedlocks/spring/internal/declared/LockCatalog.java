package io.namedlocks.spring.internal.declared;

import io.namedlocks.spring.internal.Present;
import io.namedlocks.spring.internal.tx.TransactionalMethods;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * The locks that the application's beans declare. It reads each bean before any proxy is made of it, and the definitions
 * of lazy and prototype beans at start-up, so that a bad declaration stops the application and not a later call.
 */
public final class LockCatalog implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
    /**
     * A declared lock of a named bean.
     *
     * @param transactional whether the method is also {@code @Transactional}
     */
    public record Entry(String bean, DeclaredLock lock, boolean transactional) {}

    private final ConfigurableListableBeanFactory beans;
    private final DeclarationReader reader;
    private final Map<Class<?>, Map<Method, DeclaredLock>> byType = new ConcurrentHashMap<>();

    /** The beans with locks that went through initialization, which mocks and ready-made singletons do not. */
    private final Map<String, Class<?>> initialized = new ConcurrentHashMap<>();

    public LockCatalog(ConfigurableListableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.reader = new DeclarationReader(beans, environment);
    }

    /** Every declared lock, by bean and method name. Call it once the singletons are made; it looks at every bean. */
    public List<Entry> entries() {
        Map<String, Class<?>> types = new TreeMap<>(initialized);
        for (String name : beans.getBeanDefinitionNames()) {
            if (!types.containsKey(name)
                    && !beans.getBeanDefinition(name).isAbstract()
                    && !beans.containsBeanDefinition(ScopedProxyUtils.getTargetBeanName(name))) {
                Class<?> type = beans.getType(name, false);
                if (type != null && !Proxy.isProxyClass(type)) {
                    types.put(name, type);
                }
            }
        }
        List<Entry> entries = new ArrayList<>();
        types.forEach((name, type) -> locksOf(type).stream()
                .sorted(Comparator.comparing(lock -> lock.method().getName()))
                .forEach(lock -> entries.add(new Entry(name, lock, isTransactional(lock)))));
        return entries;
    }

    /** The locks of a bean class. */
    public Collection<DeclaredLock> locksOf(Class<?> type) {
        return declaredBy(type).values();
    }

    /** The lock of a method, which may be an interface's or a bridge, on a bean class. */
    public @Nullable DeclaredLock find(Method method, Class<?> type) {
        Map<Method, DeclaredLock> locks = declaredBy(type);
        return locks.isEmpty() ? null : locks.get(AopUtils.getMostSpecificMethod(method, type));
    }

    public boolean isTransactional(DeclaredLock lock) {
        return Present.TRANSACTIONS && TransactionalMethods.includes(beans, lock.method(), lock.beanType());
    }

    /** Whether Spring initialized the bean, and so had the chance to proxy it. */
    public boolean wasInitialized(String bean) {
        return initialized.containsKey(bean);
    }

    private Map<Method, DeclaredLock> declaredBy(Class<?> type) {
        return byType.computeIfAbsent(ClassUtils.getUserClass(type), reader::read);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Collection<DeclaredLock> locks = bean instanceof ScopedObject ? List.of() : locksOf(bean.getClass());
        if (!locks.isEmpty() && beans.containsBeanDefinition(name)) {
            locks.forEach(lock -> Interception.checkNotCallback(lock, beans.getBeanDefinition(name)));
            initialized.put(name, bean.getClass());
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        entries();
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
