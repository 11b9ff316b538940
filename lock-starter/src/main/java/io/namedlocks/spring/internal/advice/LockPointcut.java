package io.namedlocks.spring.internal.advice;

import io.namedlocks.spring.internal.declared.LockCatalog;
import java.lang.reflect.Method;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** Matches the methods that have a declared lock . */
final class LockPointcut extends StaticMethodMatcherPointcut {
    private final LockCatalog catalog;

    LockPointcut(LockCatalog catalog) {
        this.catalog = catalog;

        setClassFilter(type -> !catalog.locksOf(type).isEmpty());
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        return catalog.find(method, type) != null;
    }
}
