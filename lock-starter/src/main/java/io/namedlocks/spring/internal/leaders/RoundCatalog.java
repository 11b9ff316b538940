package io.namedlocks.spring.internal.leaders;

import io.namedlocks.spring.LeaderRound;
import io.namedlocks.spring.internal.declared.AnnotationValues;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;

/** The rounds that the application's beans declare. */
public final class RoundCatalog extends MethodCatalog<DeclaredRound> {
    public RoundCatalog(ConfigurableListableBeanFactory beans, Environment environment) {
        super(beans, LeaderRound.class, new RoundReader(new AnnotationValues(beans, environment))::readerOf);
    }
}
