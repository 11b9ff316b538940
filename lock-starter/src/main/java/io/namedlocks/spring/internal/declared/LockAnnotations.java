package io.namedlocks.spring.internal.declared;

import static org.springframework.core.annotation.MergedAnnotationPredicates.firstRunOf;

import io.namedlocks.spring.NamedLock;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * The annotations that govern a method: the nearest on the method or on one it overrides, else the nearest on a type.
 *
 * @param annotations the annotations of that one place
 * @param source the method as that place declares it, for its parameter names
 * @param onType whether the place is a type
 */
record LockAnnotations(List<NamedLock> annotations, Method source, boolean onType) {
    /** The annotations on a class and its supertypes, nearest first. */
    static List<MergedAnnotation<NamedLock>> onTypes(Class<?> beanType) {
        return search(beanType).toList();
    }

    static @Nullable LockAnnotations find(Method method, List<MergedAnnotation<NamedLock>> onTypes) {
        List<MergedAnnotation<NamedLock>> own = search(method)
                .filter(firstRunOf(MergedAnnotation::getAggregateIndex))
                .toList();
        if (!own.isEmpty()) {
            return of(own, own.get(0).getSource() instanceof Method source ? source : method, false);
        }
        if (onTypes.isEmpty()
                || Modifier.isPrivate(method.getModifiers())
                || Modifier.isStatic(method.getModifiers())
                || ReflectionUtils.isObjectMethod(method)
                || ClassUtils.hasMethod(Advised.class, method)) {
            return null;
        }
        List<MergedAnnotation<NamedLock>> inherited = onTypes.stream()
                .filter(annotation -> asDeclaredBy(annotation, method) != null)
                .filter(firstRunOf(MergedAnnotation::getAggregateIndex))
                .toList();
        return inherited.isEmpty()
                ? null
                : of(inherited, Objects.requireNonNull(asDeclaredBy(inherited.get(0), method)), true);
    }

    /** A class covers all the bean's methods, an interface only its own. */
    private static @Nullable Method asDeclaredBy(MergedAnnotation<?> annotation, Method method) {
        if (!(annotation.getSource() instanceof Class<?> type) || !type.isInterface()) {
            return method;
        }
        return Arrays.stream(type.getMethods())
                .filter(declared -> declared.getName().equals(method.getName()))
                .filter(declared -> ClassUtils.hasMethod(type, method)
                        ? Arrays.equals(declared.getParameterTypes(), method.getParameterTypes())
                        : AopUtils.getMostSpecificMethod(declared, method.getDeclaringClass())
                                .equals(method))
                .findFirst()
                .orElse(null);
    }

    private static Stream<MergedAnnotation<NamedLock>> search(AnnotatedElement element) {
        return MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY).stream(NamedLock.class);
    }

    private static LockAnnotations of(List<MergedAnnotation<NamedLock>> found, Method source, boolean onType) {
        return new LockAnnotations(
                found.stream().map(MergedAnnotation::synthesize).distinct().toList(), source, onType);
    }
}
