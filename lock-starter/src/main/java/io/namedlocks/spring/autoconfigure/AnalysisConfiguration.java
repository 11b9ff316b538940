package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.selfcalls.SelfInvocationCheck;
import java.util.List;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;

/** What is found out from the beans' code. */
@Configuration(proxyBeanMethods = false)
final class AnalysisConfiguration {
    AnalysisConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static SelfInvocationCheck namedLockSelfInvocationCheck(List<MethodCatalog<?>> catalogs) {
        return new SelfInvocationCheck(catalogs);
    }
}
