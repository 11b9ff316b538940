package io.namedlocks.spring.internal.tx;

import java.lang.reflect.Method;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Asks Spring's own transaction advice what it does. */
public final class TransactionalMethods {
    private TransactionalMethods() {}

    /** Whether the advice applies to the method. */
    public static boolean includes(BeanFactory beans, Method method, Class<?> beanType) {
        return beans.getBeanProvider(TransactionAttributeSource.class).stream()
                .anyMatch(source -> source.getTransactionAttribute(method, beanType) != null);
    }

    public static boolean isTransactionAdvice(Advisor advisor) {
        return advisor.getAdvice() instanceof TransactionInterceptor;
    }
}
