package io.namedlocks.spring.internal.reactive;

import io.namedlocks.spring.internal.tx.TransactionalMethods;
import java.lang.reflect.Method;
import java.util.List;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Tells each reactive {@code @Transactional} method's transaction which locks it runs under. A reactive transaction can be
 * reached only from the pipeline inside it, so this advisor is the innermost: it has the transaction advisor's default
 * order, and is registered after it.
 */
public final class ReactiveCommitAdvisor implements PointcutAdvisor, MethodInterceptor, Ordered {
    private final Pointcut pointcut;

    public ReactiveCommitAdvisor(ListableBeanFactory beans) {
        pointcut = new StaticMethodMatcherPointcut() {
            @Override
            public boolean matches(Method method, Class<?> type) {
                Class<?> returned = method.getReturnType();
                return (returned == Mono.class || returned == Flux.class || returned == Publisher.class)
                        && TransactionalMethods.includes(beans, method, type);
            }
        };
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object result = call.proceed();
        if (result instanceof Mono<?> mono) {
            return guard(call).then(mono);
        }
        return result instanceof Publisher<?> publisher ? guard(call).thenMany(publisher) : result;
    }

    /** Takes the call that the transaction was begun for, or null if it is an operator's. */
    static Mono<Void> guard(@Nullable MethodInvocation call) {
        return Mono.deferContextual(context -> {
            List<LockedSubscription> enclosing = LockedSubscription.enclosing(context);
            return enclosing.isEmpty()
                    ? Mono.empty()
                    : ReactiveLockedTransaction.guard(
                            enclosing, call != null && enclosing.get(0).isOf(call) ? enclosing.get(0) : null);
        });
    }

    @Override
    public Pointcut getPointcut() {
        return pointcut;
    }

    @Override
    public Advice getAdvice() {
        return this;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
