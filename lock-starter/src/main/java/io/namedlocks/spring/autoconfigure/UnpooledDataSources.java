package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.HostNames;
import io.namedlocks.store.StoreSetupException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ClassUtils;

/** Data sources that open a connection each time, so that the store never competes for the application's pool. */
final class UnpooledDataSources {
    static final String ACTION =
            "Set named-locks.jdbc.url and add its driver, or mark a DataSource with @LockDataSource.";

    private UnpooledDataSources() {}

    static DataSource of(String url, @Nullable String username, @Nullable String password, ApplicationContext context) {
        return explained(
                "The JDBC URL for the locks can't be used",
                () -> pastDnsCache(DataSourceBuilder.create(context.getClassLoader())
                        .type(SimpleDriverDataSource.class)
                        .url(url)
                        .username(username)
                        .password(password)
                        .build()));
    }

    /** Connects to where DNS leads now. A subclass may do more than its settings say, and so stays as it is. */
    private static DataSource pastDnsCache(DataSource given) {
        if (given.getClass() != SimpleDriverDataSource.class) {
            return given;
        }
        SimpleDriverDataSource plain = (SimpleDriverDataSource) given;
        SimpleDriverDataSource copy = new SimpleDriverDataSource() {
            @Override
            public String getUrl() {
                return HostNames.inUrl(Objects.requireNonNull(plain.getUrl()));
            }
        };
        copy.setDriver(plain.getDriver());
        copy.setUsername(plain.getUsername());
        copy.setPassword(plain.getPassword());
        copy.setConnectionProperties(plain.getConnectionProperties());
        copy.setCatalog(plain.getCatalog());
        copy.setSchema(plain.getSchema());
        return copy;
    }

    /** Follows the application's data source, which has all its settings; or, without one, its connection details. */
    static DataSource likeTheApplications(String tablePrefix, ApplicationContext context) {
        DataSource own = context.getBeanProvider(DataSource.class).getIfUnique();
        if (own != null) {
            return explained(
                    "The settings of the application's " + own.getClass().getName() + " can't be read",
                    () -> like(own, tablePrefix, context));
        }
        JdbcConnectionDetails details =
                context.getBeanProvider(JdbcConnectionDetails.class).getIfUnique();
        if (details != null && context.getBeanNamesForType(DataSource.class).length == 0) {
            return of(details.getJdbcUrl(), details.getUsername(), details.getPassword(), context);
        }
        throw new StoreSetupException(
                "named-locks.store is jdbc, but the application has no DataSource, or several and no primary one.",
                "Set spring.datasource.url or named-locks.jdbc.url, or mark a DataSource with @LockDataSource.");
    }

    private static DataSource like(DataSource own, String tablePrefix, ApplicationContext context) {
        boolean hasHikari = ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", context.getClassLoader());
        DataSource target = withoutRouter(own);
        DataSource copy = hasHikari ? HikariSettings.of(target) : null;
        if (copy == null) {
            copy = DataSourceUnwrapper.unwrap(target, SimpleDriverDataSource.class);
        }
        if (copy == null) {
            copy = DataSourceBuilder.derivedFrom(target)
                    .type(SimpleDriverDataSource.class)
                    .build();
        }
        return hasHikari && HikariSettings.describe(own)
                ? copy
                : Destination.follow(own, pastDnsCache(copy), tablePrefix);
    }

    /** A router's one target. Among several, each node might choose another, and then none would exclude the others. */
    static DataSource withoutRouter(DataSource own) {
        AbstractRoutingDataSource router = routerIn(own);
        if (router == null) {
            return own;
        }
        Set<DataSource> targets = new HashSet<>(router.getResolvedDataSources().values());
        if (router.getResolvedDefaultDataSource() != null) {
            targets.add(router.getResolvedDefaultDataSource());
        }
        if (targets.size() != 1) {
            throw new StoreSetupException(
                    "The application's " + router.getClass().getName() + " routes to " + targets.size()
                            + " data sources, and all nodes must keep their locks in the same one.",
                    ACTION);
        }
        return withoutRouter(targets.iterator().next());
    }

    private static @Nullable AbstractRoutingDataSource routerIn(DataSource own) {
        try {
            if (own.isWrapperFor(AbstractRoutingDataSource.class)) {
                return own.unwrap(AbstractRoutingDataSource.class);
            }
        } catch (SQLException | UnsupportedOperationException e) {
            // Not every pool answers that.
        }
        return DataSourceUnwrapper.unwrap(own, AbstractRoutingDataSource.class);
    }

    private static DataSource explained(String problem, Supplier<DataSource> source) {
        try {
            return source.get();
        } catch (StoreSetupException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new StoreSetupException(problem + ".", ACTION, e);
        }
    }
}
