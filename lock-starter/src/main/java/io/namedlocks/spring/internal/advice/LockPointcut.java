package io.namedlocks.spring.internal.advice;

import io.namedlocks.spring.internal.declared.MethodCatalog;
import java.lang.reflect.Method;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** Matches the methods of a catalog. */
public final class LockPointcut extends StaticMethodMatcherPointcut {
    private final MethodCatalog<?> catalog;

    public LockPointcut(MethodCatalog<?> catalog) {
        this.catalog = catalog;
        setClassFilter(type -> !catalog.declaredBy(type).isEmpty());
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        return catalog.find(method, type) != null;
    }
}
