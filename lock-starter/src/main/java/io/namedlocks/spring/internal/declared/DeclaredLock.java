package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.spring.internal.SetupException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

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
        Returns returns) {

    /** The time-out that {@code "forever"} stands for. */
    public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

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

    /** The owner that queries and messages show, such as {@code DraftService.updateDraft}. */
    public String owner() {
        Class<?> shown = Proxy.isProxyClass(beanType) ? beanType.getInterfaces()[0] : beanType;
        return ClassUtils.getShortName(shown) + "." + method.getName();
    }

    /** The return type, with the bean class's type arguments filled in. */
    public ResolvableType returnType() {
        return ResolvableType.forMethodReturnType(method, beanType);
    }

    /** A start-up failure that names this method. {@code why} is a sentence that starts in lower case. */
    public SetupException refuse(String why, String mend) {
        return refuse(method, new SetupException(why, mend));
    }

    static SetupException refuse(Method method, SetupException reason) {
        String parameters = Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", "));
        return new SetupException(
                "@NamedLock can't guard " + ClassUtils.getQualifiedMethodName(method) + "(" + parameters + "): "
                        + reason.problem(),
                reason.mend(),
                reason.getCause());
    }
}
