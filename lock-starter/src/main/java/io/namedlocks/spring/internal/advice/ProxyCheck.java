package io.namedlocks.spring.internal.advice;

import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.Returns;
import io.namedlocks.spring.internal.declared.TransactionalMethods;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Makes sure that a finished bean's calls do reach the lock. */
final class ProxyCheck {
    private ProxyCheck() {}

    static void verify(String name, Object bean, GuardedMethod lock, boolean transactional) {
        List<Advisor> advisors = new ArrayList<>();
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (proxy.getTargetSource() instanceof SingletonTargetSource) {
                advisors.addAll(List.of(proxy.getAdvisors()));
            } else {
                return;
            }
        }
        if (advisors.isEmpty() && !lock.beanType().isInstance(bean)) {
            return; // Another library has wrapped the bean, and what is inside can't be seen.
        }
        if (advisors.stream().noneMatch(LockAdvisor.class::isInstance)) {
            throw lock.refuse(
                    "the bean " + LockNames.quote(name)
                            + " was not proxied. That happens to an @Aspect, an advisor,"
                            + " a BeanPostProcessor, and to any bean that a BeanPostProcessor depends on.",
                    "Move the method to an ordinary bean, and inject that into post-processors with @Lazy or an ObjectProvider.");
        }
        if (!lock.onType() && AopUtils.isJdkDynamicProxy(bean) && !isExposed(lock, bean)) {
            throw lock.refuse(
                    "the bean has a JDK proxy, and none of its interfaces has this method.",
                    "Add the method to an interface, or set spring.aop.proxy-target-class=true.");
        }
        if (lock.returns() == Returns.STAGE
                && transactional
                && advisors.stream()
                        .takeWhile(advisor -> !(advisor instanceof LockAdvisor))
                        .anyMatch(advisor -> TransactionalMethods.isTransactionAdvice(advisor))) {
            throw lock.refuse(
                    "the transaction advice is ordered outside the lock, so it would begin on the caller's thread, and"
                            + " this method would run on another one without it.",
                    "Leave the order of @EnableTransactionManagement at its default, or add @Async to the method.");
        }
    }

    private static boolean isExposed(GuardedMethod lock, Object proxy) {
        return Arrays.stream(proxy.getClass().getInterfaces())
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .anyMatch(method ->
                        AopUtils.getMostSpecificMethod(method, lock.beanType()).equals(lock.method()));
    }

    /** A class proxy has none of its bean's state, and can't pass on the call of a final method. */
    static void warnOfFinalMethods(Object bean) {
        if (!AopUtils.isCglibProxy(bean)) {
            return;
        }
        List<String> methods = Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(
                        ClassUtils.getUserClass(bean), ReflectionUtils.USER_DECLARED_METHODS))
                .filter(method -> (method.getModifiers() & (Modifier.FINAL | Modifier.STATIC | Modifier.PRIVATE))
                        == Modifier.FINAL)
                .map(ClassUtils::getQualifiedMethodName)
                .distinct()
                .sorted()
                .toList();
        if (!methods.isEmpty()) {
            LogFactory.getLog(NamedLock.class)
                    .warn(ClassUtils.getUserClass(bean).getName()
                            + " has a proxy for its locks, on which these final methods"
                            + " find every field null when another bean calls them: " + String.join(", ", methods)
                            + ". Take final off them (in Kotlin: make them open).");
        }
    }
}
