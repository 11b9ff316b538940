package io.namedlocks.spring.internal.declared;

import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.spring.NamedLock;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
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
 * @param maxWaiters null if there is no limit
 */
public record DeclaredLock(
        Class<?> beanType,
        Method method,
        boolean onType,
        List<NameTemplate> templates,
        boolean ifAvailable,
        @Nullable Duration timeout,
        @Nullable Duration maxHold,
        @Nullable Integer maxWaiters,
        boolean interruptOnLoss,
        boolean staleReadsOk,
        Returns returns)
        implements GuardedMethod {

    /** The time-out that {@code "forever"} stands for. */
    public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    @Override
    public Class<NamedLock> annotation() {
        return NamedLock.class;
    }

    /** Sets a request's options. */
    public LockRequest configure(LockRequest plain) {
        LockRequest request = plain.mode(mode()).label(label()).owner(owner()).interruptOnLoss(interruptOnLoss);
        if (templates.size() == 1) {
            request = request.permits(templates.get(0).permits());
        }
        if (maxWaiters != null) {
            request = request.maxWaiters(maxWaiters);
        }
        if (staleReadsOk) {
            request = request.staleReadsOk();
        }
        if (timeout != null) {
            request = timeout.equals(FOREVER) ? request.waitForever() : request.timeout(timeout);
        }
        return maxHold == null ? request : request.maxHold(maxHold);
    }

    /** Shared if every name is. */
    public LockMode mode() {
        return templates.stream().allMatch(template -> template.mode() == LockMode.SHARED)
                ? LockMode.SHARED
                : LockMode.EXCLUSIVE;
    }
}
