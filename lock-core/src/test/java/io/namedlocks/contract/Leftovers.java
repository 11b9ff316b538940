package io.namedlocks.contract;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.store.LockStore;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Walks a registry's objects in search of what an idle one must not have, whichever field it hides in. */
public final class Leftovers {
    private Leftovers() {}

    /** The requests that the registry still refers to, and the keys and elements that end with one of the names. */
    public static List<Object> in(NamedLockRegistry registry, Set<String> names) {
        synchronized (monitorOf(registry)) {
            return walk(registry, names);
        }
    }

    /** A node goes on changing its collections after a release has returned, under its own monitor. */
    private static Object monitorOf(NamedLockRegistry registry) {
        return partsOf(((DefaultRegistry) registry).engine().table())
                .filter(part -> part != null && part.getClass().getName().endsWith(".cluster.Node"))
                .<Object>map(node -> node)
                .findFirst()
                .orElse(registry);
    }

    private static List<Object> walk(NamedLockRegistry registry, Set<String> names) {
        List<Object> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>(List.of(registry));
        while (!open.isEmpty()) {
            Object next = open.remove();
            if (next instanceof Hold
                    || (next instanceof String text && names.stream().anyMatch(text::endsWith))) {
                found.add(next);
            } else if (seen.add(next)) {
                partsOf(next).filter(Objects::nonNull).forEach(open::add);
            }
        }
        return found;
    }

    private static Stream<?> partsOf(Object whole) {
        if (whole instanceof Map<?, ?> map) {
            return Stream.of(map.keySet(), map.values());
        } else if (whole instanceof Collection<?> elements) {
            return Stream.of(elements.toArray());
        } else if (whole instanceof Scheduler || whole instanceof LockStore) {
            return Stream.empty();
        }
        return Stream.<Class<?>>iterate(
                        whole.getClass(),
                        type -> type.getName().startsWith("io.namedlocks.internal."),
                        Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.getType() != String.class)
                .map(field -> read(field, whole));
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
