package io.namedlocks.spring.internal.observe;

import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.util.List;

/**
 * What the checks know of one annotated method.
 *
 * @param shapes its names, with a {@code *} for each part that a call fills in
 */
public record CheckedLock(
        Class<?> beanType,
        String owner,
        String label,
        List<String> shapes,
        boolean hasMaxHold,
        boolean transactional,
        Usage usage) {
    /** Also starts to record the method's usage. */
    public static CheckedLock of(DeclaredLock lock, boolean transactional, Usages usages) {
        return new CheckedLock(
                lock.beanType(),
                lock.owner(),
                lock.label(),
                lock.templates().stream().map(NameTemplate::shape).toList(),
                lock.maxHold() != null,
                transactional,
                usages.of(lock.label(), lock.owner()));
    }
}
