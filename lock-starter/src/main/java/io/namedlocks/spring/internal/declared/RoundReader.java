package io.namedlocks.spring.internal.declared;

import io.namedlocks.spring.LeaderRound;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.Schedules;

/** Turns a method's annotations into a {@link DeclaredRound}, or says why they can't work. */
final class RoundReader {
    private static final List<String> RETRYABLE = List.of(
            "org.springframework.resilience.annotation.Retryable", "org.springframework.retry.annotation.Retryable");

    private final AnnotationValues values;

    private final TemplateParser parser;

    RoundReader(AnnotationValues values, TemplateParser parser) {
        this.values = values;
        this.parser = parser;
    }

    /** Gives null if the method is no round. */
    @Nullable
    DeclaredRound read(Method method, Class<?> beanType) {
        LeaderRound annotation = AnnotatedElementUtils.findMergedAnnotation(method, LeaderRound.class);
        try {
            return annotation == null ? null : read(method, beanType, annotation);
        } catch (StoreSetupException reason) {
            throw GuardedMethod.refuse(LeaderRound.class, method, reason);
        }
    }

    private DeclaredRound read(Method method, Class<?> beanType, LeaderRound annotation) {
        Interception.checkPossible(method, beanType, false);
        checkNotRetried(method, beanType);
        boolean async = values.isAsync(method, beanType);
        Duration maxHold = values.duration("maxHold", annotation.maxHold());
        DeclaredRound round = new DeclaredRound(
                beanType,
                method,
                List.of(parser.parse(values.resolve("name", annotation.name()), 1, List.of(method))),
                values.duration("period", annotation.period()),
                DeclaredLock.FOREVER.equals(maxHold) ? null : maxHold,
                Returns.of(method, ResolvableType.forMethodReturnType(method, beanType), async),
                async,
                AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class));
        if (!round.schedules().isEmpty() && !round.returns().isReactive() && !Skips.fit(round.resultType())) {
            throw new StoreSetupException(
                    "it is scheduled and returns " + round.returnType() + ", which has no value for a skipped round.",
                    "Return void, an Optional or an Attempt.");
        }
        return round;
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
}
