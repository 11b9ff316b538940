package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.PreparedRequest;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.NameTemplate;
import io.namedlocks.spring.internal.declared.Returns;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.context.request.RequestContextHolder;

/** A declared lock or round with its options resolved, which makes the guard of each call. */
final class BoundGuard {

    final GuardedMethod declared;

    /** Whether the method's own transaction advice will suspend the caller's transaction. */
    final boolean suspendsCaller;

    private final PreparedRequest prepared;
    private final NameTemplate[] templates;
    private final boolean handlesRequests;
    private final boolean scheduled;

    BoundGuard(GuardedMethod declared, PreparedRequest prepared, boolean suspendsCaller) {
        this.declared = declared;
        this.prepared = prepared;
        this.suspendsCaller = suspendsCaller;
        this.templates = declared.templates().toArray(NameTemplate[]::new);
        MergedAnnotations annotations =
                MergedAnnotations.from(declared.method(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        this.handlesRequests = declared.resultType() != Attempt.class
                && annotations.isPresent("org.springframework.web.bind.annotation.Mapping");
        this.scheduled = annotations.isPresent(Scheduled.class);
    }

    /** The call's guard, or null if it is a lock without names. */
    @Nullable
    Guard guardFor(MethodInvocation call) {
        try {
            if (templates.length > 1) {
                return guardForAll(call);
            }
            List<String> names = templates[0].names(call.getThis(), call.getArguments());
            return names.size() == 1 ? prepared.forName(names.get(0)) : guardFor(names, Map.of());
        } catch (IllegalArgumentException badName) {
            throw new IllegalArgumentException(declared.owner() + " was not called. " + badName.getMessage(), badName);
        }
    }

    private @Nullable Guard guardFor(Collection<String> names, Map<String, Integer> permits) {
        return names.isEmpty() && declared instanceof DeclaredLock ? null : prepared.forNames(names, permits);
    }

    /** A name that is asked for twice is taken with the fewer permits, and so exclusively if either is. */
    private @Nullable Guard guardForAll(MethodInvocation call) {
        Map<String, Integer> permits = new HashMap<>();
        for (NameTemplate template : templates) {
            for (String name : template.names(call.getThis(), call.getArguments())) {
                permits.merge(name, template.permits(), Math::min);
            }
        }
        return guardFor(permits.keySet(), permits);
    }

    /** The method's result, or what a skipped call gives in its place. */
    @Nullable
    Object resultOf(Attempt<@Nullable Object> attempt, Guard guard) {
        if (!attempt.skipped()) {
            return attempt.value();
        } else if (declared.canSkip() && !failsWhenSkipped()) {
            return Returns.SKIPS.get(declared.resultType());
        }
        throw skipped(guard);
    }

    /** An empty result would tell an HTTP client that the work was done. A timer's tick of the same method must not fail. */
    boolean failsWhenSkipped() {
        return handlesRequests && (!scheduled || RequestContextHolder.getRequestAttributes() != null);
    }

    LockUnavailableException skipped(Guard guard) {
        return new LockUnavailableException(declared.owner() + " was skipped, because " + guard.skipReason());
    }

    /**
     * Goes on with the call of a method whose result stands for its work: later, on any thread and any number of times.
     * Inner aspects find it as the current one.
     */
    Object startWork(MethodInvocation call) throws Throwable {
        return Objects.requireNonNull(
                ExposeInvocationInterceptor.INSTANCE.invoke(((ProxyMethodInvocation) call).invocableClone()),
                () -> declared.owner() + " returned null in place of " + declared.returnType());
    }
}
