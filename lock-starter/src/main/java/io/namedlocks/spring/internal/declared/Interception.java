package io.namedlocks.spring.internal.declared;

import io.namedlocks.spi.LockNames;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.ClassUtils;

/** Refuses the methods whose calls never pass through a proxy. */
public final class Interception {
    private static final List<String> LIFECYCLE_ANNOTATIONS = List.of(
            "jakarta.annotation.PostConstruct",
            "jakarta.annotation.PreDestroy",
            "jakarta.annotation.Resource",
            "jakarta.inject.Inject",
            Autowired.class.getName());

    /** The listener annotations of JMS, Kafka and RabbitMQ all carry it. */
    private static final String MESSAGE_MAPPING = "org.springframework.messaging.handler.annotation.MessageMapping";

    private static final String CALLBACK =
            "it is a lifecycle callback, which Spring calls on the bean itself and not on its proxy.";
    private static final String CALLBACK_ACTION =
            "Use @EventListener(ApplicationReadyEvent.class) or ContextClosedEvent instead, or take the lock with the NamedLockRegistry.";

    private Interception() {}

    static void checkPossible(Method method, Class<?> beanType, boolean onType) {
        if (Proxy.isProxyClass(beanType)) {
            return;
        }
        if (AnnotatedElementUtils.hasAnnotation(method, Bean.class)) {
            throw new StoreSetupException(
                    "it is a @Bean method, so the annotation would cover the making of the bean and none of the bean's work.",
                    "Annotate a method of the bean's class, or take the lock with the NamedLockRegistry in the runner or lambda.");
        }
        int modifiers = method.getModifiers();
        int obstacle = modifiers & (Modifier.PRIVATE | Modifier.STATIC | Modifier.FINAL);
        if (obstacle != 0) {
            throw new StoreSetupException(
                    "it is " + Modifier.toString(obstacle) + ", so a proxy can't intercept it.",
                    "Make it a public instance method that is not final (in Kotlin: open), and call it from another bean.");
        }
        if (Modifier.isFinal(beanType.getModifiers()) && ClassUtils.getAllInterfacesForClass(beanType).length == 0) {
            throw new StoreSetupException(
                    "its class is final, so it can't be proxied.",
                    "Take final off the class (in Kotlin: make it open).");
        }
        if (!onType
                && !Modifier.isPublic(modifiers)
                && !Modifier.isProtected(modifiers)
                && !method.getDeclaringClass().getPackageName().equals(beanType.getPackageName())) {
            throw new StoreSetupException(
                    "it is package-private in another package than " + beanType.getName()
                            + ", so a proxy can't intercept it.",
                    "Make it public.");
        }
        if (!onType && isLifecycleCallback(method, beanType)) {
            throw new StoreSetupException(CALLBACK, CALLBACK_ACTION);
        }
    }

    public static boolean isLifecycleCallback(Method method, Class<?> beanType) {
        return LIFECYCLE_ANNOTATIONS.stream().anyMatch(MergedAnnotations.from(method)::isPresent)
                || Stream.of(InitializingBean.class, DisposableBean.class)
                        .anyMatch(callback ->
                                callback.isAssignableFrom(beanType) && ClassUtils.hasMethod(callback, method));
    }

    /** Refuses an annotated method that the bean's definition names as its init or destroy method. */
    static void checkNotCallback(GuardedMethod lock, BeanDefinition definition) {
        String name = lock.method().getName();
        if (!lock.onType()
                && lock.method().getParameterCount() == 0
                && (name.equals(definition.getInitMethodName()) || name.equals(definition.getDestroyMethodName()))) {
            throw lock.refuse(CALLBACK, CALLBACK_ACTION);
        }
    }

    /** Later post-processors are given a bean in a circular reference without its proxy, and register it so. */
    static void checkInCycle(GuardedMethod guarded, String bean) {
        MergedAnnotations found =
                MergedAnnotations.from(guarded.method(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        if (found.isPresent(Scheduled.class) || found.get(MESSAGE_MAPPING).isMetaPresent()) {
            throw guarded.refuse(
                    "the bean " + LockNames.quote(bean)
                            + " is in a circular reference, so its schedule or message listener"
                            + " would call it past the proxy.",
                    "Break the cycle, or inject the bean with @Lazy.");
        }
    }
}
