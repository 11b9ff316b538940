package io.namedlocks.spring.internal.declared;

import io.namedlocks.store.StoreSetupException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** A method of a bean class that one of our annotations puts advice around. */
public interface GuardedMethod {
    Class<? extends Annotation> annotation();

    /** The bean's own class, not its proxy's. */
    Class<?> beanType();

    /** The method that runs. */
    Method method();

    /** Whether the annotation is on a type, and not on the method. */
    boolean onType();

    Returns returns();

    /** One for each annotation. */
    List<NameTemplate> templates();

    /** The request's label, and so the meters' name tag: the templates, with commas between them. */
    default String label() {
        return templates().stream().map(NameTemplate::text).collect(Collectors.joining(","));
    }

    /** The type of the result, which may come later in a future. */
    default Class<?> resultType() {
        Class<?> type = (returns().isDirect() ? returnType() : returnType().getGeneric()).toClass();
        return type.getName().equals("kotlin.Unit") ? void.class : type;
    }

    /** Whether the result can say that a call was skipped. */
    default boolean canSkip() {
        return resultType() == void.class || resultType() == Void.class || Returns.SKIPS.containsKey(resultType());
    }

    /** The owner that queries and messages show, such as {@code DraftService.updateDraft}. */
    default String owner() {
        Class<?> shown = Proxy.isProxyClass(beanType()) ? beanType().getInterfaces()[0] : beanType();
        return ClassUtils.getShortName(shown) + "." + method().getName();
    }

    /** The return type, with the bean class's type arguments filled in. */
    default ResolvableType returnType() {
        return ResolvableType.forMethodReturnType(method(), beanType());
    }

    /** A start-up failure that names this method. {@code why} is a sentence that starts in lower case. */
    default StoreSetupException refuse(String why, String action) {
        return refuse(annotation(), method(), why, action, null);
    }

    /** Puts the annotation and the method in front of a reason. */
    static StoreSetupException refuse(
            Class<? extends Annotation> annotation,
            Method method,
            String why,
            String action,
            @Nullable Throwable cause) {
        String parameters = Arrays.stream(method.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(", "));
        return new StoreSetupException(
                "@" + annotation.getSimpleName() + " can't guard " + ClassUtils.getQualifiedMethodName(method) + "("
                        + parameters + "): " + why,
                action,
                cause);
    }
}
