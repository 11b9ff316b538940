package io.namedlocks.spring.internal.declared;

import io.namedlocks.internal.engine.Names;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.spring.internal.SetupException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationConfigurationException;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;

/** Turns a class's annotations into {@link DeclaredLock}s, or says why they can't work. */
final class DeclarationReader {
    private final ConfigurableBeanFactory beans;
    private final Environment environment;
    private final TemplateParser parser;

    DeclarationReader(ConfigurableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
        this.parser = new TemplateParser(beans);
    }

    /** The locks of a bean class, by the method that runs. */
    Map<Method, DeclaredLock> read(Class<?> beanType) {
        if (!AnnotationUtils.isCandidateClass(beanType, NamedLock.class)) {
            return Map.of();
        }
        List<MergedAnnotation<NamedLock>> onTypes = LockAnnotations.onTypes(beanType);
        Map<Method, DeclaredLock> locks = new HashMap<>();
        methodsOf(beanType).stream()
                .distinct()
                .map(declared -> AopUtils.getMostSpecificMethod(declared, beanType))
                .distinct()
                .forEach(method -> locks.computeIfAbsent(method, key -> readIfLocked(key, beanType, onTypes)));
        return Map.copyOf(locks);
    }

    private static List<Method> methodsOf(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        try {
            ReflectionUtils.doWithMethods(type, methods::add, ReflectionUtils.USER_DECLARED_METHODS);
            Arrays.stream(type.getMethods())
                    .filter(ReflectionUtils.USER_DECLARED_METHODS::matches)
                    .forEach(methods::add);
        } catch (IllegalStateException | NoClassDefFoundError unlinkable) {
            // A library's class may mention an optional dependency that is absent. Spring can't proxy it either.
            return List.of();
        }
        return methods;
    }

    private @Nullable DeclaredLock readIfLocked(
            Method method, Class<?> beanType, List<MergedAnnotation<NamedLock>> onTypes) {
        LockAnnotations found = null;
        try {
            found = LockAnnotations.find(method, onTypes);
            return found == null ? null : read(method, beanType, found);
        } catch (SetupException reason) {
            boolean onType = found != null && found.onType();
            throw DeclaredLock.refuse(
                    method,
                    !onType
                            ? reason
                            : new SetupException(
                                    reason.problem(),
                                    reason.mend()
                                            + " The annotation is on the type: move it to the methods if this one needs no lock.",
                                    reason.getCause()));
        } catch (AnnotationConfigurationException failure) {
            throw DeclaredLock.refuse(
                    method,
                    new SetupException(
                            "its annotation is not valid: " + failure.getMessage(),
                            "Set either name or value.",
                            failure));
        }
    }

    private DeclaredLock read(Method method, Class<?> beanType, LockAnnotations found) {
        Interception.checkPossible(method, beanType, found.onType());
        List<NamedLock> all = found.annotations();
        List<NameTemplate> templates = all.stream()
                .map(lock -> parser.parse(resolve("name", lock.name()), lock.mode(), List.of(found.source(), method)))
                .toList();
        boolean ifAvailable = Boolean.TRUE.equals(agreed(all, "ifAvailable", NamedLock::ifAvailable));
        Duration timeout = agreed(all, "timeout", lock -> duration("timeout", lock.timeout()));
        Duration maxHold = agreed(all, "maxHold", lock -> duration("maxHold", lock.maxHold()));
        return new DeclaredLock(
                beanType,
                method,
                found.onType(),
                templates,
                ifAvailable,
                timeout,
                DeclaredLock.FOREVER.equals(maxHold) ? null : maxHold,
                Boolean.TRUE.equals(agreed(all, "interruptOnLoss", NamedLock::interruptOnLoss)),
                Returns.of(method, ResolvableType.forMethodReturnType(method, beanType), isAsync(method, beanType)));
    }

    private boolean isAsync(Method method, Class<?> beanType) {
        return (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                        || AnnotatedElementUtils.hasAnnotation(beanType, Async.class))
                && beans.containsLocalBean(TaskManagementConfigUtils.ASYNC_ANNOTATION_PROCESSOR_BEAN_NAME);
    }

    /** The one value that the annotations give an option, or null if none gives it any. */
    private static <T> @Nullable T agreed(List<NamedLock> all, String option, Function<NamedLock, @Nullable T> value) {
        List<T> given =
                all.stream().map(value).filter(Objects::nonNull).distinct().toList();
        if (given.size() > 1) {
            throw new SetupException(
                    "its annotations make one request, but differ in " + option + ": " + given + ".",
                    "Give them all the same " + option + ".");
        }
        return given.isEmpty() ? null : given.get(0);
    }

    private @Nullable Duration duration(String option, String written) {
        String text = resolve(option, written).strip();
        if (text.isEmpty()) {
            return null;
        } else if (text.equalsIgnoreCase("forever")) {
            return DeclaredLock.FOREVER;
        }
        try {
            Duration duration = DurationStyle.detectAndParse(text);
            Assert.isTrue(duration.compareTo(Duration.ZERO) > 0, "not positive");
            return duration;
        } catch (IllegalArgumentException failure) {
            throw new SetupException(
                    "its " + option + " " + Names.quote(text) + " is not a positive duration.",
                    "Write it as 500ms, 5s, PT5S or forever."
                            + (option.equals("timeout") ? " Not to wait at all, set ifAvailable = true." : ""),
                    failure);
        }
    }

    private String resolve(String option, String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException failure) {
            throw new SetupException(
                    "its " + option + " needs a property that is not set: " + failure.getMessage(),
                    "Set the property or give it a default, as in ${key:default}. An argument is written #{#id}.",
                    failure);
        }
    }
}
