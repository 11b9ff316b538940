package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.StoreSetupException;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.util.ClassUtils;

/** Data sources that open a connection each time, so that the store never competes for the application's pool. */
final class UnpooledDataSources {
    private static final String MEND =
            "Set named-locks.jdbc.url and add its driver, or mark a DataSource with @LockDataSource.";

    private UnpooledDataSources() {}

    static DataSource of(String url, @Nullable String username, @Nullable String password, ApplicationContext context) {
        return explained(
                "The JDBC URL for the locks can't be used",
                () -> DataSourceBuilder.create(context.getClassLoader())
                        .type(SimpleDriverDataSource.class)
                        .url(url)
                        .username(username)
                        .password(password)
                        .build());
    }

    /** Follows the application's data source, which has all its settings; or, without one, its connection details. */
    static DataSource likeTheApplications(ApplicationContext context) {
        DataSource own = context.getBeanProvider(DataSource.class).getIfUnique();
        if (own != null) {
            return explained(
                    "The settings of the application's " + own.getClass().getName() + " can't be read",
                    () -> like(own, context));
        }
        JdbcConnectionDetails details =
                context.getBeanProvider(JdbcConnectionDetails.class).getIfUnique();
        if (details != null && context.getBeanNamesForType(DataSource.class).length == 0) {
            return of(details.getJdbcUrl(), details.getUsername(), details.getPassword(), context);
        }
        throw new StoreSetupException(
                "named-locks.store is jdbc, but the application has no DataSource, or several and no primary one.",
                "Set spring.datasource.url or named-locks.jdbc.url, or mark a DataSource with @LockDataSource.",
                null);
    }

    private static DataSource like(DataSource own, ApplicationContext context) {
        DataSource likeHikari = ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", context.getClassLoader())
                ? HikariSettings.of(own)
                : null;
        if (likeHikari != null) {
            return likeHikari;
        }
        DataSource plain = DataSourceUnwrapper.unwrap(own, SimpleDriverDataSource.class);
        return plain != null
                ? plain
                : DataSourceBuilder.derivedFrom(own)
                        .type(SimpleDriverDataSource.class)
                        .build();
    }

    private static DataSource explained(String problem, Supplier<DataSource> source) {
        try {
            return source.get();
        } catch (RuntimeException e) {
            throw new StoreSetupException(problem + ".", MEND, e);
        }
    }
}
