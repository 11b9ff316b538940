package io.namedlocks.spring.internal.declared;

import io.namedlocks.spring.internal.tx.TransactionalMethods;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The methods of the application's beans that have one of our annotations. It reads each bean before any proxy is made of
 * it, and the definitions of lazy and prototype beans at start-up, so that a bad declaration stops the application and not
 * a later call.
 *
 * @param <D> what is declared of a method
 */
public abstract class MethodCatalog<D extends GuardedMethod>
        implements SmartInstantiationAwareBeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final Class<? extends Annotation> annotation;
    private final Function<Class<?>, Function<Method, @Nullable D>> readers;
    private final Map<Class<?>, Map<Method, D>> byType = new ConcurrentHashMap<>();

    /** The beans with declarations that went through initialization, which mocks and ready-made singletons do not. */
    private final Map<String, Class<?>> initialized = new ConcurrentHashMap<>();

    /** For each bean class, {@code readers} gives what reads its methods, to null where they declare nothing. */
    protected MethodCatalog(
            ConfigurableListableBeanFactory beans,
            Class<? extends Annotation> annotation,
            Function<Class<?>, Function<Method, @Nullable D>> readers) {
        this.beans = beans;
        this.annotation = annotation;
        this.readers = readers;
    }

    /** Visits every declaration, by bean and method name. Call it once the singletons are made; it looks at every bean. */
    public void forEach(BiConsumer<String, D> action) {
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
        types.forEach((name, type) -> declaredBy(type).stream()
                .sorted(Comparator.comparing(each -> each.method().getName()))
                .forEach(each -> action.accept(name, each)));
    }

    /** The declarations of a bean class. */
    public Collection<D> declaredBy(Class<?> type) {
        return byMethod(type).values();
    }

    /** The declaration of a method, which may be an interface's or a bridge, on a bean class. */
    public @Nullable D find(Method method, Class<?> type) {
        Map<Method, D> all = byMethod(type);
        return all.isEmpty() ? null : all.get(AopUtils.getMostSpecificMethod(method, type));
    }

    public boolean isTransactional(D declared) {
        return OptionalLibraries.TRANSACTIONS
                && TransactionalMethods.includes(beans, declared.method(), declared.beanType());
    }

    /** Whether Spring initialized the bean, and so had the chance to proxy it. */
    public boolean wasInitialized(String bean) {
        return initialized.containsKey(bean);
    }

    private Map<Method, D> byMethod(Class<?> type) {
        return byType.computeIfAbsent(ClassUtils.getUserClass(type), this::read);
    }

    private Map<Method, D> read(Class<?> type) {
        if (!AnnotationUtils.isCandidateClass(type, annotation)) {
            return Map.of();
        }
        Function<Method, @Nullable D> reader = readers.apply(type);
        Map<Method, D> found = new HashMap<>();
        methodsOf(type).stream()
                .distinct()
                .map(declared -> AopUtils.getMostSpecificMethod(declared, type))
                .distinct()
                .filter(method -> !KotlinOverloads.isGenerated(method))
                .forEach(method -> found.computeIfAbsent(method, reader));
        return Map.copyOf(found);
    }

    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            ReflectionUtils.doWithMethods(type, methods::add, ReflectionUtils.USER_DECLARED_METHODS);
            Arrays.stream(type.getMethods())
                    .filter(ReflectionUtils.USER_DECLARED_METHODS::matches)
                    .forEach(methods::add);
        } catch (IllegalStateException | NoClassDefFoundError unlinkable) {
            // A library's class may mention an optional dependency that is absent. Spring can't proxy it either.
            return List.of();
        }
        return methods;
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        declaredBy(bean.getClass()).forEach(each -> Interception.checkInCycle(each, name));
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        Collection<D> all = bean instanceof ScopedObject ? List.of() : declaredBy(bean.getClass());
        if (!all.isEmpty() && beans.containsBeanDefinition(name)) {
            all.forEach(each -> Interception.checkNotCallback(each, beans.getBeanDefinition(name)));
            initialized.put(name, bean.getClass());
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        forEach((bean, declared) -> {});
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
