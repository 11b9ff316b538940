package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.spring.NamedLock;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the annotations of one method of one bean class ask for, parsed and checked.
 *
 * @param beanType the bean's own class, not its proxy's
 * @param method the method that runs
 * @param onType whether the annotations are on a type, and not on the method
 * @param templates one for each annotation
 * @param timeout null for the registry's default; {@link #FOREVER} for no limit
 * @param maxHold null if there is none
 */
public record DeclaredLock(
        Class<?> beanType,
        Method method,
        boolean onType,
        List<NameTemplate> templates,
        boolean ifAvailable,
        @Nullable Duration timeout,
        @Nullable Duration maxHold,
        boolean interruptOnLoss,
        Returns returns)
        implements GuardedMethod {

    /** The time-out that {@code "forever"} stands for. */
    public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    @Override
    public Class<NamedLock> annotation() {
        return NamedLock.class;
    }

    /** The request's label, and so the meters' name tag: the templates, with commas between them. */
    public String label() {
        return templates.stream().map(NameTemplate::text).collect(Collectors.joining(","));
    }

    /** Shared if every name is. */
    public LockMode mode() {
        return templates.stream().allMatch(template -> template.mode() == LockMode.SHARED)
                ? LockMode.SHARED
                : LockMode.EXCLUSIVE;
    }
}
