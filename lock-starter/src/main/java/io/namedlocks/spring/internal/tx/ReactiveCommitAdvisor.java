package io.namedlocks.spring.internal.tx;

import io.namedlocks.spring.internal.declared.OptionalLibraries;
import io.namedlocks.spring.internal.declared.TransactionalMethods;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.reactivestreams.Publisher;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.transaction.reactive.TransactionCallback;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Tells each reactive {@code @Transactional} method's transaction which locks it runs under. A reactive transaction can be
 * reached only from the pipeline inside it, so this advisor is the innermost: it has the transaction advisor's default
 * order, and is registered after it.
 */
public final class ReactiveCommitAdvisor extends StaticMethodMatcherPointcutAdvisor {

    private static final long serialVersionUID = 1;

    private final transient ListableBeanFactory beans;

    public ReactiveCommitAdvisor(ListableBeanFactory beans) {
        this.beans = beans;
        setAdvice((MethodInterceptor) call -> {
            Object result = call.proceed();
            if (result instanceof Mono<?> mono) {
                return ReactiveTransaction.track().then(mono);
            } else if (result != null && isFlow(call.getMethod())) {
                return TransactionalFlows.track(result);
            }
            return result instanceof Publisher<?> publisher
                    ? ReactiveTransaction.track().thenMany(publisher)
                    : result;
        });
    }

    private static boolean isFlow(Method method) {
        return OptionalLibraries.COROUTINES && method.getReturnType().getName().equals("kotlinx.coroutines.flow.Flow");
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        Class<?> returned = method.getReturnType();
        return (returned == Mono.class
                        || returned == Flux.class
                        || returned == Publisher.class
                        || isFlow(method)
                        || KotlinDetector.isSuspendingFunction(method))
                && TransactionalMethods.includes(beans, method, type);
    }

    /** Does the same for an operator bean. Spring's own implementation is not public, and so can't be injected by its class. */
    static Object wrapIfOperator(Object bean) {
        return bean instanceof TransactionalOperator operator
                        && bean.getClass().getPackageName().equals(TransactionalOperator.class.getPackageName())
                ? new Tracking(operator)
                : bean;
    }

    private record Tracking(TransactionalOperator operator) implements TransactionalOperator {
        @Override
        public <T> Flux<T> execute(TransactionCallback<T> action) {
            return operator.execute(transaction ->
                    ReactiveTransaction.track().thenMany(Flux.defer(() -> action.doInTransaction(transaction))));
        }
    }
}
