package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.Interception;
import io.namedlocks.spring.internal.declared.LockCatalog;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.Type;
import org.springframework.util.ClassUtils;

/** The locks that a bean's methods declare, by their code. */
final class Guards {
    private final LockCatalog catalog;
    private final BeanCode code;
    private final Map<Body, DeclaredLock> locks;

    Guards(LockCatalog catalog, BeanCode code) {
        this.catalog = catalog;
        this.code = code;
        this.locks = locksOf(code.type);
    }

    private Map<Body, DeclaredLock> locksOf(Class<?> type) {
        Map<Body, DeclaredLock> found = new HashMap<>();
        for (DeclaredLock lock : catalog.declaredBy(type)) {
            Body body = code.bodyOf(lock.method());
            if (body != null) {
                found.put(body, lock);
            }
        }
        return found;
    }

    /** The lock that is held while an entry runs. Spring calls lifecycle callbacks past the proxy. */
    @Nullable
    DeclaredLock heldBy(Body entry) {
        DeclaredLock lock = locks.get(entry);
        return lock == null || Interception.isLifecycleCallback(lock.method(), code.type) ? null : lock;
    }

    /** The lock that a method asks for. */
    @Nullable
    DeclaredLock wantedBy(Body method) {
        return locks.get(method);
    }

    /** As {@link #wantedBy}, for the target of a {@code super} call, which the bean may have overridden. */
    @Nullable
    DeclaredLock wantedByInherited(Body method) {
        DeclaredLock lock = locks.get(method);
        if (lock != null) {
            return lock;
        }
        String owner = Type.getObjectType(method.owner.name).getClassName();
        return locksOf(ClassUtils.resolveClassName(owner, code.type.getClassLoader()))
                .get(method);
    }
}
