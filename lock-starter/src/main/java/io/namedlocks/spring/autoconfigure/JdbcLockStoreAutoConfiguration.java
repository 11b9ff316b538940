package io.namedlocks.spring.autoconfigure;

import io.namedlocks.spring.jdbc.LockDataSource;
import io.namedlocks.store.LockStore;
import io.namedlocks.store.StoreSetupException;
import io.namedlocks.store.jdbc.JdbcLockStore;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Provides the store for {@code named-locks.store=jdbc}, after Flyway or Liquibase has run. It publishes no data source,
 * which would turn Spring Boot's own off, and has no condition on classes: a missing one must stop the start-up.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "named-locks.store", havingValue = "jdbc")
@ConditionalOnMissingBean(LockStore.class)
@EnableConfigurationProperties(JdbcLockProperties.class)
public final class JdbcLockStoreAutoConfiguration {
    JdbcLockStoreAutoConfiguration() {}

    @Bean
    @Lazy
    @DependsOnDatabaseInitialization
    LockStore namedLocksJdbcStore(
            JdbcLockProperties properties,
            @LockDataSource ObjectProvider<DataSource> marked,
            ApplicationContext context) {
        JdbcLockStore.Builder store =
                JdbcLockStore.builder(dataSource(properties, marked.stream().toList(), context));
        try {
            store.tablePrefix(properties.tablePrefix());
        } catch (IllegalArgumentException e) {
            throw new StoreSetupException(String.valueOf(e.getMessage()), "Correct named-locks.jdbc.table-prefix.", e);
        }
        return store.createSchema(properties.createSchema()).build();
    }

    private static DataSource dataSource(
            JdbcLockProperties properties, List<DataSource> marked, ApplicationContext context) {
        String url = properties.url();
        boolean hasUrl = StringUtils.hasText(url);
        if (marked.size() + (hasUrl ? 1 : 0) > 1) {
            throw new StoreSetupException(
                    "More than one database is given for the locks.",
                    "Keep either one @LockDataSource bean or named-locks.jdbc.url.");
        }
        if (!hasUrl && (StringUtils.hasText(properties.username()) || StringUtils.hasText(properties.password()))) {
            throw new StoreSetupException(
                    "named-locks.jdbc has a username or a password, but no url.", "Set named-locks.jdbc.url too.");
        }
        if (!marked.isEmpty()) {
            // A pool would hand out its old connections again, and so hide that the address has moved.
            DataSource given = marked.get(0);
            boolean isHikari = ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", context.getClassLoader())
                    && HikariSettings.describe(given);
            return isHikari ? Objects.requireNonNull(HikariSettings.of(given)) : given;
        }
        if (!ClassUtils.isPresent("org.springframework.boot.jdbc.DataSourceBuilder", context.getClassLoader())) {
            throw new StoreSetupException(
                    "named-locks.store is jdbc, but Spring Boot's JDBC support is not on the class path.",
                    "Add spring-boot-starter-jdbc and the database's driver.");
        }
        return url != null && hasUrl
                ? UnpooledDataSources.of(url, properties.username(), properties.password(), context)
                : UnpooledDataSources.likeTheApplications(properties.tablePrefix(), context);
    }
}
