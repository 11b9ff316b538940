package io.namedlocks.spring.internal.advice;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.LockCatalog;
import java.lang.reflect.Method;
import java.util.function.Predicate;
import org.springframework.aop.support.StaticMethodMatcherPointcut;

/** Matches the methods that have a declared lock of some kind. */
final class LockPointcut extends StaticMethodMatcherPointcut {
    private final LockCatalog catalog;
    private final Predicate<DeclaredLock> kind;

    LockPointcut(LockCatalog catalog, Predicate<DeclaredLock> kind) {
        this.catalog = catalog;
        this.kind = kind;
        setClassFilter(type -> catalog.locksOf(type).stream().anyMatch(kind));
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        DeclaredLock lock = catalog.find(method, type);
        return lock != null && kind.test(lock);
    }
}
