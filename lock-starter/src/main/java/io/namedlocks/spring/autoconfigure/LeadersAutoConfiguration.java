package io.namedlocks.spring.autoconfigure;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.internal.advice.LockAdvisor;
import io.namedlocks.spring.internal.leaders.LeaderEvents;
import io.namedlocks.spring.internal.leaders.RoundAdvisor;
import io.namedlocks.spring.internal.leaders.RoundCatalog;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes {@code @LeaderRound} work, and publishes the events of the registry's elections. */
@AutoConfiguration(after = NamedLocksAutoConfiguration.class)
@ConditionalOnBean(LockAdvisor.class)
public final class LeadersAutoConfiguration {
    LeadersAutoConfiguration() {}

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RoundCatalog leaderRoundCatalog(ConfigurableListableBeanFactory beans, Environment environment) {
        return new RoundCatalog(beans, environment);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RoundAdvisor leaderRoundAdvisor(RoundCatalog catalog, ConfigurableListableBeanFactory beans) {
        return new RoundAdvisor(catalog, beans);
    }

    @Bean
    LeaderEvents leaderEvents(
            ObjectProvider<NamedLockRegistry> locks,
            ObjectProvider<RegistryLifecycle> closers,
            ConfigurableApplicationContext context) {
        return new LeaderEvents(locks, context, closers.stream().findAny().isPresent());
    }
}
