package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationConfigurationException;
import org.springframework.core.annotation.MergedAnnotation;

/** Turns a class's annotations into {@link DeclaredLock}s, or says why they can't work. */
final class LockReader {
    private final AnnotationValues values;
    private final TemplateParser parser;

    LockReader(AnnotationValues values, TemplateParser parser) {
        this.values = values;
        this.parser = parser;
    }

    /** Gives null if the method has no lock. */
    @Nullable
    DeclaredLock read(Method method, Class<?> beanType, List<MergedAnnotation<NamedLock>> onTypes) {
        LockAnnotations found = null;
        try {
            found = LockAnnotations.find(method, onTypes);
            return found == null ? null : read(method, beanType, found);
        } catch (StoreSetupException reason) {
            boolean onType = found != null && found.onType();
            throw GuardedMethod.refuse(
                    NamedLock.class,
                    method,
                    !onType
                            ? reason
                            : new StoreSetupException(
                                    reason.problem(),
                                    reason.action()
                                            + " The annotation is on the type: move it to the methods if this one needs no lock.",
                                    reason.getCause()));
        } catch (AnnotationConfigurationException failure) {
            throw GuardedMethod.refuse(
                    NamedLock.class,
                    method,
                    new StoreSetupException(
                            "its annotation is not valid: " + failure.getMessage(),
                            "Set either name or value.",
                            failure));
        }
    }

    private DeclaredLock read(Method method, Class<?> beanType, LockAnnotations found) {
        Interception.checkPossible(method, beanType, found.onType());
        List<NamedLock> all = found.annotations();
        List<NameTemplate> templates = all.stream()
                .map(lock -> parser.parse(
                        values.resolve("name", lock.name()), permitsOf(lock), List.of(found.source(), method)))
                .toList();
        boolean ifAvailable = Boolean.TRUE.equals(agreed(all, "ifAvailable", NamedLock::ifAvailable));
        Duration timeout = agreed(all, "timeout", lock -> values.duration("timeout", lock.timeout()));
        Duration maxHold = agreed(all, "maxHold", lock -> values.duration("maxHold", lock.maxHold()));
        return new DeclaredLock(
                beanType,
                method,
                found.onType(),
                templates,
                ifAvailable,
                timeout,
                DeclaredLock.FOREVER.equals(maxHold) ? null : maxHold,
                agreed(all, "maxWaiters", lock -> values.number("maxWaiters", lock.maxWaiters(), 0)),
                Boolean.TRUE.equals(agreed(all, "interruptOnLoss", NamedLock::interruptOnLoss)),
                all.stream().allMatch(NamedLock::staleReadsOk),
                Returns.of(
                        method,
                        ResolvableType.forMethodReturnType(method, beanType),
                        values.isAsync(method, beanType)));
    }

    private int permitsOf(NamedLock lock) {
        Integer permits = values.number("permits", lock.permits(), 1);
        return permits != null ? permits : lock.mode() == LockMode.SHARED ? Integer.MAX_VALUE : 1;
    }

    /** The one value that the annotations give an option, or null if none gives it any. */
    private static <T> @Nullable T agreed(List<NamedLock> all, String option, Function<NamedLock, @Nullable T> value) {
        List<T> given =
                all.stream().map(value).filter(Objects::nonNull).distinct().toList();
        if (given.size() > 1) {
            throw new StoreSetupException(
                    "its annotations make one request, but differ in " + option + ": " + given + ".",
                    "Give them all the same " + option + ".");
        }
        return given.isEmpty() ? null : given.get(0);
    }
}
