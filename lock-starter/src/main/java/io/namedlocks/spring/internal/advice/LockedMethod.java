package io.namedlocks.spring.internal.advice;

import io.namedlocks.LockMode;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.engine.Request;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** A declared lock with its options built once, which makes the request of each call. */
final class LockedMethod {
    final DeclaredLock declared;
    final Engine engine;

    /** The name that Spring gives the method's transaction, or null if it is not transactional. */
    final @Nullable String transactionName;

    private final NameTemplate[] templates;
    private final Request options;

    LockedMethod(DeclaredLock declared, Engine engine, boolean transactional, boolean suspendsCaller) {
        this.declared = declared;
        this.engine = engine;
        this.transactionName =
                transactional ? ClassUtils.getQualifiedMethodName(declared.method(), declared.beanType()) : null;
        this.templates = declared.templates().toArray(NameTemplate[]::new);
        Request request = engine.request("unnamed")
                .mode(declared.mode())
                .label(declared.label())
                .owner(declared.owner())
                .interruptOnLoss(declared.interruptOnLoss());
        if (suspendsCaller) {
            request = request.outsideTransaction();
        }
        Duration timeout = declared.timeout();
        if (timeout != null) {
            request = timeout.equals(DeclaredLock.FOREVER) ? request.waitForever() : request.timeout(timeout);
        }
        this.options = declared.maxHold() == null ? request : request.maxHold(declared.maxHold());
    }

    /** The call's request, or null if it has no names. */
    @Nullable
    Request requestFor(MethodInvocation call) {
        try {
            return templates.length == 1
                    ? requestFor(templates[0].names(call.getThis(), call.getArguments()))
                    : requestForAll(call);
        } catch (IllegalArgumentException badName) {
            throw new IllegalArgumentException(declared.owner() + " was not called. " + badName.getMessage(), badName);
        }
    }

    private @Nullable Request requestFor(List<String> names) {
        if (names.size() == 1) {
            return options.forName(names.get(0));
        }
        return names.isEmpty() ? null : options.forNames(names);
    }

    /** A name that is asked for in both modes is taken exclusively. */
    private @Nullable Request requestForAll(MethodInvocation call) {
        List<String> names = new ArrayList<>();
        Set<String> shared = new HashSet<>();
        for (NameTemplate template : templates) {
            (template.mode() == LockMode.SHARED ? shared : names)
                    .addAll(template.names(call.getThis(), call.getArguments()));
        }
        names.forEach(shared::remove);
        names.addAll(shared);
        Request request = requestFor(names);
        return request == null || shared.isEmpty() ? request : request.sharing(shared);
    }

    /** What a skipped call gives in place of a result of this type. */
    @Nullable
    Object skipped(Class<?> type, Request request) {
        if (Skips.fit(type)) {
            return Skips.resultOf(type);
        }
        List<String> names = request.names();
        throw new LockUnavailableException(declared.owner() + " was skipped, because it could not have lock "
                + (names.size() == 1 ? Messages.describe(engine, names.get(0)) : LockNames.quote(names)));
    }

    /** As {@link Proceeding#later}, for a method whose result stands for its work. */
    Object startWork(MethodInvocation call) throws Throwable {
        return Objects.requireNonNull(
                Proceeding.later(call), () -> declared.owner() + " returned null in place of " + declared.returnType());
    }
}
