package io.namedlocks.spring.internal.tx;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.reactive.TransactionCallback;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;

/** Does for {@link TransactionalOperator} beans what {@link ReactiveCommitAdvisor} does for {@code @Transactional}. */
public final class ReactiveOperatorGuard implements BeanPostProcessor {
    /** Wraps only Spring's own implementation, which is not public and so can't be injected by its class. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof TransactionalOperator operator
                        && bean.getClass().getPackageName().equals(TransactionalOperator.class.getPackageName())
                ? new Guarded(operator)
                : bean;
    }

    private record Guarded(TransactionalOperator operator) implements TransactionalOperator {
        @Override
        public <T> Flux<T> execute(TransactionCallback<T> action) {
            return operator.execute(transaction ->
                    ReactiveTransaction.track().thenMany(Flux.defer(() -> action.doInTransaction(transaction))));
        }
    }
}
