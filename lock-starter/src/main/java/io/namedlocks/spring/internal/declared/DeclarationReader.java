package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.NamedLock;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationConfigurationException;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.util.Assert;

/** Turns a method's annotations into declarations, or says with a {@link StoreSetupException} why they can't work. */
final class DeclarationReader {
    private static final List<String> RETRYABLE = List.of(
            "org.springframework.resilience.annotation.Retryable", "org.springframework.retry.annotation.Retryable");

    private final ConfigurableBeanFactory beans;
    private final Environment environment;
    private final TemplateParser parser;

    DeclarationReader(ConfigurableBeanFactory beans, Environment environment) {
        this.beans = beans;
        this.environment = environment;
        this.parser = new TemplateParser(beans);
    }

    /** Gives null if the method has no lock. */
    @Nullable
    DeclaredLock lockOf(Method method, Class<?> beanType, List<MergedAnnotation<NamedLock>> onTypes) {
        LockAnnotations found = null;
        try {
            found = LockAnnotations.find(method, onTypes);
            return found == null ? null : read(method, beanType, found);
        } catch (StoreSetupException reason) {
            String hint = found != null && found.onType()
                    ? " The annotation is on the type: move it to the methods if this one needs no lock."
                    : "";
            throw GuardedMethod.refuse(
                    NamedLock.class, method, reason.problem(), reason.action() + hint, reason.getCause());
        } catch (AnnotationConfigurationException failure) {
            throw GuardedMethod.refuse(
                    NamedLock.class,
                    method,
                    "its annotation is not valid: " + failure.getMessage(),
                    "Set either name or value.",
                    failure);
        }
    }

    /** Gives null if the method is no round. */
    @Nullable
    DeclaredRound roundOf(Method method, Class<?> beanType) {
        LeaderRound annotation = AnnotatedElementUtils.findMergedAnnotation(method, LeaderRound.class);
        try {
            return annotation == null ? null : read(method, beanType, annotation);
        } catch (StoreSetupException reason) {
            throw GuardedMethod.refuse(LeaderRound.class, method, reason.problem(), reason.action(), reason.getCause());
        }
    }

    private DeclaredLock read(Method method, Class<?> beanType, LockAnnotations found) {
        Interception.checkPossible(method, beanType, found.onType());
        List<NamedLock> all = found.annotations();
        List<NameTemplate> templates = all.stream()
                .map(lock ->
                        parser.parse(resolve("name", lock.name()), permitsOf(lock), List.of(found.source(), method)))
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
                agreed(all, "maxWaiters", lock -> number("maxWaiters", lock.maxWaiters(), 0)),
                Boolean.TRUE.equals(agreed(all, "interruptOnLoss", NamedLock::interruptOnLoss)),
                all.stream().allMatch(NamedLock::staleReadsOk),
                Returns.of(method, ResolvableType.forMethodReturnType(method, beanType), isAsync(method, beanType)));
    }

    private DeclaredRound read(Method method, Class<?> beanType, LeaderRound annotation) {
        Interception.checkPossible(method, beanType, false);
        checkNotRetried(method, beanType);
        boolean async = isAsync(method, beanType);
        Duration maxHold = duration("maxHold", annotation.maxHold());
        DeclaredRound round = new DeclaredRound(
                beanType,
                method,
                List.of(parser.parse(resolve("name", annotation.name()), 1, List.of(method))),
                duration("period", annotation.period()),
                DeclaredLock.FOREVER.equals(maxHold) ? null : maxHold,
                Returns.of(method, ResolvableType.forMethodReturnType(method, beanType), async),
                async,
                AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class));
        if (!round.schedules().isEmpty() && !round.returns().isReactive() && !round.canSkip()) {
            throw new StoreSetupException(
                    "it is scheduled and returns " + round.returnType() + ", which has no value for a skipped round.",
                    "Return void, an Optional or an Attempt.");
        }
        return round;
    }

    private int permitsOf(NamedLock lock) {
        Integer permits = number("permits", lock.permits(), 1);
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

    private static void checkNotRetried(Method method, Class<?> beanType) {
        if (Stream.of(method, beanType)
                .map(element -> MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY))
                .anyMatch(found -> RETRYABLE.stream().anyMatch(found::isPresent))) {
            throw new StoreSetupException(
                    "it is @Retryable. A failed round is not repeated in its period, so the retry would be skipped and"
                            + " would hide the failure.",
                    "Move @Retryable to a method of another bean, and call that from the round.");
        }
    }

    private boolean isAsync(Method method, Class<?> beanType) {
        return (AnnotatedElementUtils.hasAnnotation(method, Async.class)
                        || AnnotatedElementUtils.hasAnnotation(beanType, Async.class))
                && beans.containsLocalBean(TaskManagementConfigUtils.ASYNC_ANNOTATION_PROCESSOR_BEAN_NAME);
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
            throw new StoreSetupException(
                    "its " + option + " " + LockNames.quote(text) + " is not a positive duration.",
                    "Write it as 500ms, 5s, PT5S or forever."
                            + (option.equals("timeout") ? " Not to wait at all, set ifAvailable = true." : ""),
                    failure);
        }
    }

    private @Nullable Integer number(String option, String written, int least) {
        if (written.isEmpty()) {
            return null;
        }
        String text = resolve(option, written).strip();
        try {
            int number = Integer.parseInt(text);
            Assert.isTrue(number >= least, "too small");
            return number;
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its " + option + " " + LockNames.quote(text) + " is not a whole number of at least " + least + ".",
                    "Write a number, or a ${property} that holds one. It is read once, so it can't depend on the arguments.",
                    failure);
        }
    }

    private String resolve(String option, String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its " + option + " needs a property that is not set: " + failure.getMessage(),
                    "Set the property or give it a default, as in ${key:default}. An argument is written #{#id}.",
                    failure);
        }
    }
}
