package io.namedlocks.spring.internal.leaders;

import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.Returns;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * What {@link LeaderRound} asks for on one method of one bean class.
 *
 * @param period null to take it from the schedules
 * @param maxHold null if there is none
 * @param async whether {@code @Async} moves the call to another thread
 * @param schedules the method's, as they are written
 */
record DeclaredRound(
        Class<?> beanType,
        Method method,
        String name,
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

    /** The type of the result, which may come later in a future. */
    Class<?> resultType() {
        return (returns == Returns.VALUE ? returnType() : returnType().getGeneric()).toClass();
    }

    /** Whether a {@code fixedDelay} timer counts from the end of the work, and not from its start. */
    boolean holdsUpItsTimer() {
        return !async && returns != Returns.STAGE;
    }
}
