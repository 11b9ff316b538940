package io.namedlocks.spring.internal.advice;

import io.namedlocks.Attempt;
import io.namedlocks.LockMode;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.spi.Guard;
import io.namedlocks.spi.PreparedRequest;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.GuardedMethod;
import io.namedlocks.spring.internal.declared.NameTemplate;
import io.namedlocks.spring.internal.declared.Skips;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;

/** A declared lock or round with its options resolved, which makes the guard of each call. */
final class BoundGuard {

    final GuardedMethod declared;

    /** Whether the method's own transaction advice will suspend the caller's transaction. */
    final boolean suspendsCaller;

    private final PreparedRequest prepared;
    private final NameTemplate[] templates;

    BoundGuard(GuardedMethod declared, PreparedRequest prepared, boolean suspendsCaller) {
        this.declared = declared;
        this.prepared = prepared;
        this.suspendsCaller = suspendsCaller;
        this.templates = declared.templates().toArray(NameTemplate[]::new);
    }

    /** The call's guard, or null if it is a lock without names. */
    @Nullable
    Guard guardFor(MethodInvocation call) {
        try {
            if (templates.length > 1) {
                return guardForAll(call);
            }
            List<String> names = templates[0].names(call.getThis(), call.getArguments());
            return names.size() == 1 ? prepared.forName(names.get(0)) : guardFor(names, Set.of());
        } catch (IllegalArgumentException badName) {
            throw new IllegalArgumentException(declared.owner() + " was not called. " + badName.getMessage(), badName);
        }
    }

    private @Nullable Guard guardFor(List<String> names, Set<String> shared) {
        return names.isEmpty() && declared instanceof DeclaredLock ? null : prepared.forNames(names, shared);
    }

    /** A name that is asked for in both modes is taken exclusively. */
    private @Nullable Guard guardForAll(MethodInvocation call) {
        List<String> names = new ArrayList<>();
        Set<String> shared = new HashSet<>();
        for (NameTemplate template : templates) {
            (template.mode() == LockMode.SHARED ? shared : names)
                    .addAll(template.names(call.getThis(), call.getArguments()));
        }
        names.forEach(shared::remove);
        names.addAll(shared);
        return guardFor(names, shared);
    }

    /** The method's result, or what a skipped call gives in its place. */
    @Nullable
    Object resultOf(Attempt<@Nullable Object> attempt, Guard guard) {
        if (!attempt.skipped()) {
            return attempt.value();
        } else if (Skips.fit(declared.resultType())) {
            return Skips.resultOf(declared.resultType());
        }
        throw new LockUnavailableException(declared.owner() + " was skipped, because " + guard.skipReason());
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
