package io.namedlocks.spring.internal.leaders;

import io.namedlocks.internal.engine.Names;
import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.internal.declared.AnnotationValues;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.env.Environment;

/** The rounds that the application's beans declare. */
public final class RoundCatalog extends MethodCatalog<DeclaredRound>
        implements SmartInstantiationAwareBeanPostProcessor {
    public RoundCatalog(ConfigurableListableBeanFactory beans, Environment environment) {
        super(beans, LeaderRound.class, new RoundReader(new AnnotationValues(beans, environment))::readerOf);
    }

    /** Spring schedules the methods of a bean in a circular reference on the bean itself, and not on its proxy. */
    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        for (DeclaredRound round : declaredBy(bean.getClass())) {
            if (!round.schedules().isEmpty()) {
                throw round.refuse(
                        "the bean " + Names.quote(name) + " is in a circular reference, so its schedule would pass by"
                                + " the proxy and run on every node.",
                        "Break the cycle, or inject the bean with @Lazy.");
            }
        }
        return bean;
    }
}
