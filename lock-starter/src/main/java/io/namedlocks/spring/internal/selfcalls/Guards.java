package io.namedlocks.spring.internal.selfcalls;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.Interception;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** The locks and rounds that a bean's methods declare, by their code. */
final class Guards {
    private final MethodCatalog catalog;
    private final BeanCode code;
    private final Map<Body, List<GuardedMethod>> guards;

    Guards(MethodCatalog catalog, BeanCode code) {
        this.catalog = catalog;
        this.code = code;
        this.guards = declaredBy(code.type);
    }

    private Map<Body, List<GuardedMethod>> declaredBy(Class<?> type) {
        Map<Body, List<GuardedMethod>> found = new HashMap<>();
        for (GuardedMethod guard : catalog.declaredBy(type)) {
            Body body = code.bodyOf(guard.method(), type);
            if (body != null) {
                found.computeIfAbsent(body, unused -> new ArrayList<>()).add(guard);
            }
        }
        return found;
    }

    /** The lock that is held while an entry runs. Spring calls lifecycle callbacks past the proxy. */
    @Nullable
    DeclaredLock heldBy(Body entry) {
        for (GuardedMethod guard : wantedBy(entry)) {
            if (guard instanceof DeclaredLock lock && !Interception.isLifecycleCallback(lock.method(), code.type)) {
                return lock;
            }
        }
        return null;
    }

    List<GuardedMethod> wantedBy(Body method) {
        return guards.getOrDefault(method, List.of());
    }

    /** As {@link #wantedBy}, for the target of a {@code super} call, which the bean may have overridden. */
    List<GuardedMethod> wantedByInherited(Body method) {
        if (guards.containsKey(method)) {
            return wantedBy(method);
        }
        String owner = method.owner().name.replace('/', '.');
        return declaredBy(ClassUtils.resolveClassName(owner, code.type.getClassLoader()))
                .getOrDefault(method, List.of());
    }
}
