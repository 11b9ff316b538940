package io.namedlocks.spring.internal.declared;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.aop.Advisor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.BeanFactoryTransactionAttributeSourceAdvisor;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;

/** Asks Spring's own transaction advice what it does. */
public final class TransactionalMethods {
    private TransactionalMethods() {}

    /** Whether the advice applies to the method. */
    public static boolean includes(ListableBeanFactory beans, Method method, Class<?> beanType) {
        return attributesOf(beans, method, beanType).findAny().isPresent();
    }

    /**
     * Whether advice inside the given order is sure to suspend the caller's transaction. With several transaction
     * managers it is not: the caller's may be another's, and stay open to the method.
     */
    public static boolean suspendsCaller(ListableBeanFactory beans, Method method, Class<?> beanType, int order) {
        BeanFactoryTransactionAttributeSourceAdvisor advisor = beans.getBeanProvider(
                        BeanFactoryTransactionAttributeSourceAdvisor.class)
                .getIfUnique();
        return advisor != null
                && advisor.getOrder() > order
                && beans.getBeanProvider(TransactionManager.class).stream().count() == 1
                && attributesOf(beans, method, beanType)
                        .map(TransactionAttribute::getPropagationBehavior)
                        .anyMatch(propagation -> propagation == TransactionDefinition.PROPAGATION_REQUIRES_NEW
                                || propagation == TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
    }

    private static Stream<TransactionAttribute> attributesOf(
            ListableBeanFactory beans, Method method, Class<?> beanType) {
        return beans.getBeanProvider(TransactionAttributeSource.class, false).stream()
                .map(source -> source.getTransactionAttribute(method, beanType))
                .filter(Objects::nonNull);
    }

    public static boolean isTransactionAdvice(Advisor advisor) {
        return advisor.getAdvice() instanceof TransactionInterceptor;
    }
}
