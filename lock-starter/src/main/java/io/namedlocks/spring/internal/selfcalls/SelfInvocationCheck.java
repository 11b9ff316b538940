package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.AllowSelfInvocation;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.ClassUtils;

/**
 * Stops the start-up if a bean calls its own guarded method past its proxy. It reads the bytecode of the classes that have
 * such methods, once each, and of no others.
 */
public final class SelfInvocationCheck implements BeanPostProcessor, SmartInitializingSingleton {
    private final MethodCatalog catalog;
    private final Set<Class<?>> passed = ConcurrentHashMap.newKeySet();

    public SelfInvocationCheck(MethodCatalog catalog) {
        this.catalog = catalog;
    }

    /** Sees the real class of a bean whose definition gives only an interface. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        check(bean.getClass());
        return bean;
    }

    /** Covers lazy and prototype beans. */
    @Override
    public void afterSingletonsInstantiated() {
        catalog.forEach((bean, guarded) -> check(guarded.beanType()));
    }

    /** Checks a bean class. Inside a JDK proxy, such as a repository, {@code this} is the proxy. */
    private void check(Class<?> beanClass) {
        Class<?> type = ClassUtils.getUserClass(beanClass);
        if (catalog.declaredBy(type).isEmpty()
                || passed.contains(type)
                || type.isInterface()
                || Proxy.isProxyClass(type)
                || type.isAnnotationPresent(AllowSelfInvocation.class)) {
            return;
        }
        BeanCode code = new BeanCode(type);
        Set<String> findings = new CallWalk(code, new Guards(catalog, code)).run();
        if (!findings.isEmpty()) {
            throw new StoreSetupException(
                    type.getName()
                            + " calls its own methods directly, which bypasses the proxy that takes their locks.\n"
                            + String.join("\n", findings) + "\n",
                    "Move the called method to another bean, or call it on a self-reference that is injected with @Lazy."
                            + " Make a helper private if it only ever runs under the same lock."
                            + " If the call is meant to take no lock, put @AllowSelfInvocation on the caller.");
        }
        passed.add(type);
    }
}
