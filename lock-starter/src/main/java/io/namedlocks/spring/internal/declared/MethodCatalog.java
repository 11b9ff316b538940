package io.namedlocks.spring.internal.declared;

import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.KotlinDetector;
import org.springframework.core.KotlinReflectionParameterNameDiscoverer;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The methods of the application's beans that have one of our annotations. It reads each bean before any proxy is made of
 * it, and the definitions of lazy and prototype beans at start-up, so that a bad declaration stops the application and not
 * a later call.
 */
@SuppressWarnings("NullAway.Init") // the context is set before anything else is called
public final class MethodCatalog
        implements SmartInstantiationAwareBeanPostProcessor, PriorityOrdered, ApplicationContextAware {

    private ConfigurableListableBeanFactory beans;
    private DeclarationReader reader;
    private final Map<Class<?>, Map<Method, List<GuardedMethod>>> byType = new ConcurrentHashMap<>();

    /** The beans with declarations that went through initialization, which mocks and ready-made singletons do not. */
    private final Map<String, Class<?>> initialized = new ConcurrentHashMap<>();

    public ConfigurableListableBeanFactory beans() {
        return beans;
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        beans = ((ConfigurableApplicationContext) context).getBeanFactory();
        reader = new DeclarationReader(beans, context.getEnvironment());
    }

    /** Every declaration of one kind, in the order of {@link #forEach}. */
    public <D extends GuardedMethod> List<D> all(Class<D> kind) {
        List<GuardedMethod> all = new ArrayList<>();
        forEach((bean, declared) -> all.add(declared));
        return all.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Visits every declaration, by bean and method name. Call it once the singletons are made; it looks at every bean. */
    public void forEach(BiConsumer<String, GuardedMethod> action) {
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
    public List<GuardedMethod> declaredBy(Class<?> type) {
        return byMethod(type).values().stream().flatMap(List::stream).toList();
    }

    /** The declarations of a method, which may be an interface's or a bridge, on a bean class: its round, then its lock. */
    public List<GuardedMethod> find(Method method, Class<?> type) {
        Map<Method, List<GuardedMethod>> all = byMethod(type);
        return all.isEmpty() ? List.of() : all.getOrDefault(AopUtils.getMostSpecificMethod(method, type), List.of());
    }

    public boolean isTransactional(GuardedMethod declared) {
        return OptionalLibraries.TRANSACTIONS
                && TransactionalMethods.includes(beans, declared.method(), declared.beanType());
    }

    /** Whether Spring initialized the bean, and so had the chance to proxy it. */
    public boolean wasInitialized(String bean) {
        return initialized.containsKey(bean);
    }

    private Map<Method, List<GuardedMethod>> byMethod(Class<?> type) {
        return byType.computeIfAbsent(ClassUtils.getUserClass(type), this::read);
    }

    private Map<Method, List<GuardedMethod>> read(Class<?> type) {
        if (!AnnotationUtils.isCandidateClass(type, List.of(NamedLock.class, LeaderRound.class))) {
            return Map.of();
        }
        List<MergedAnnotation<NamedLock>> onTypes = LockAnnotations.onTypes(type);
        return methodsOf(type).stream()
                .map(declared -> AopUtils.getMostSpecificMethod(declared, type))
                .distinct()
                .filter(method -> !isKotlinOverload(method))
                .flatMap(method -> Stream.<@Nullable GuardedMethod>of(
                        reader.roundOf(method, type), reader.lockOf(method, type, onTypes)))
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(GuardedMethod::method));
    }

    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            ReflectionUtils.doWithMethods(type, methods::add, ReflectionUtils.USER_DECLARED_METHODS);
            // Kotlin's bridge to an interface's function is not synthetic, and may be all that the class has of it.
            Arrays.stream(type.getMethods())
                    .filter(method -> !method.isSynthetic() && method.getDeclaringClass() != Object.class)
                    .forEach(methods::add);
        } catch (IllegalStateException | NoClassDefFoundError unlinkable) {
            // A library's class may mention an optional dependency that is absent. Spring can't proxy it either.
            return List.of();
        }
        return methods;
    }

    /**
     * Whether {@code @JvmOverloads} has generated it. Such a method has a copy of the function's annotations and is final, but
     * needs no advice: it calls the function itself, through the proxy.
     */
    private static boolean isKotlinOverload(Method method) {
        return Modifier.isFinal(method.getModifiers())
                && KotlinDetector.isKotlinType(method.getDeclaringClass())
                && KotlinDetector.isKotlinReflectPresent()
                && Arrays.stream(method.getDeclaringClass().getDeclaredMethods())
                        .anyMatch(other -> other.getName().equals(method.getName() + "$default"))
                // Only a function that the user wrote is known to Kotlin's reflection.
                && new KotlinReflectionParameterNameDiscoverer().getParameterNames(method) == null;
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        declaredBy(bean.getClass()).forEach(each -> Interception.checkInCycle(each, name));
        return bean;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        List<GuardedMethod> all = bean instanceof ScopedObject ? List.of() : declaredBy(bean.getClass());
        if (!all.isEmpty() && beans.containsBeanDefinition(name)) {
            all.forEach(each -> Interception.checkNotCallback(each, beans.getBeanDefinition(name)));
            initialized.put(name, bean.getClass());
        }
        return bean;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
