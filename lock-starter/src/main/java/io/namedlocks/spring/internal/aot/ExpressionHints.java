package io.namedlocks.spring.internal.aot;

import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Keeps the members that one lock's expressions may use: those that are named in them, on every type that can be reached
 * through such members from an argument, the bean, a bean reference or {@code T(...)}. That errs towards keeping too much.
 */
final class ExpressionHints {
    private static final Pattern WORD = Pattern.compile("(\\p{javaJavaIdentifierPart}+)");
    private static final Pattern BEAN = Pattern.compile("@'?([\\w-]+)");
    private static final Pattern TYPE = Pattern.compile("(?:T\\(|new )\\s*([\\w.$]+)");

    private final GuardedMethod lock;
    private final ReflectionHints hints;
    private final String expressions;
    private final Set<String> members;
    private final Set<String> seen = new HashSet<>();

    ExpressionHints(GuardedMethod lock, ReflectionHints hints) {
        this.lock = lock;
        this.hints = hints;
        this.expressions = lock.templates().stream()
                .flatMap(template -> template.parts().stream())
                .map(NameTemplate.Part::source)
                .filter(source -> source.startsWith("#{"))
                .collect(Collectors.joining());
        this.members = find(WORD)
                .flatMap(word ->
                        Stream.of(word, "get" + StringUtils.capitalize(word), "is" + StringUtils.capitalize(word)))
                .collect(Collectors.toSet());
    }

    void register(ConfigurableBeanFactory beans) {
        for (int i = 0; i < lock.method().getParameterCount(); i++) {
            keep(ResolvableType.forMethodParameter(lock.method(), i, lock.beanType()));
        }
        keep(lock.beanType());
        find(BEAN).filter(beans::containsBean).forEach(bean -> keep(beans.getType(bean, false)));
        ClassLoader loader = beans.getBeanClassLoader();
        find(TYPE)
                .flatMap(name -> Stream.of(name, "java.lang." + name))
                .filter(name -> ClassUtils.isPresent(name, loader))
                .map(name -> ClassUtils.resolveClassName(name, loader))
                .forEach(type -> {
                    List.of(type.getConstructors())
                            .forEach(each -> hints.registerConstructor(each, ExecutableMode.INVOKE));
                    keep(type);
                });
    }

    private Stream<String> find(Pattern pattern) {
        return pattern.matcher(expressions).results().map((MatchResult found) -> found.group(1));
    }

    private void keep(@Nullable Class<?> type) {
        if (type != null) {
            keep(ResolvableType.forClass(type));
        }
    }

    private void keep(ResolvableType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
        if (raw.isArray()) {
            keep(type.getComponentType());
        } else if (seen.add(raw.getName())) {
            keepMembers(raw);
        }
        for (ResolvableType argument : type.getGenerics()) {
            if (seen.add(argument.getType().getTypeName() + " as "
                    + argument.toClass().getName())) {
                keep(argument);
            }
        }
    }

    private void keepMembers(Class<?> type) {
        for (Method method : type.getMethods()) {
            if (members.contains(method.getName())) {
                hints.registerType(type).registerMethod(method, ExecutableMode.INVOKE);
                keep(ResolvableType.forMethodReturnType(method, type));
            }
        }
        for (Field field : type.getFields()) {
            if (members.contains(field.getName())) {
                hints.registerType(type).registerField(field);
                keep(ResolvableType.forField(field, type));
            }
        }
    }
}
