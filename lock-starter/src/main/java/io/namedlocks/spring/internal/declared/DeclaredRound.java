package io.namedlocks.spring.internal.declared;

import io.namedlocks.Round;
import io.namedlocks.spring.LeaderRound;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * What {@link LeaderRound} asks for on one method of one bean class.
 *
 * @param period null to take it from the schedules
 * @param maxHold null if there is none
 * @param async whether {@code @Async} moves the call to another thread
 * @param schedules the method's, as they are written
 */
public record DeclaredRound(
        Class<?> beanType,
        Method method,
        List<NameTemplate> templates,
        @Nullable Duration period,
        @Nullable Duration maxHold,
        Returns returns,
        boolean async,
        Set<Scheduled> schedules)
        implements GuardedMethod {

    @Override
    public Class<LeaderRound> annotation() {
        return LeaderRound.class;
    }

    @Override
    public boolean onType() {
        return false;
    }

    /** A round's options. They depend on other beans, so this is for when the singletons are made. */
    public UnaryOperator<Round> options(ConfigurableListableBeanFactory beans) {
        UnaryOperator<Round> schedule = new ScheduleReader(beans).read(this);
        return plain -> {
            Round round = schedule.apply(plain).label(label());
            return maxHold == null ? round : round.maxHold(maxHold);
        };
    }

    /** Whether a {@code fixedDelay} timer counts from the end of the work, and not from its start. */
    boolean holdsUpItsTimer() {
        return !async && returns != Returns.STAGE;
    }
}
