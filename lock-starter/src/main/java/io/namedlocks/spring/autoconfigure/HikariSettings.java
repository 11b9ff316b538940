package io.namedlocks.spring.autoconfigure;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariConfigMXBean;
import com.zaxxer.hikari.HikariCredentialsProvider;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.DriverDataSource;
import com.zaxxer.hikari.util.PropertyElf;
import com.zaxxer.hikari.util.UtilityElf;
import io.namedlocks.store.HostNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Opens connections as a Hikari pool would, but past it. Credentials are read each time, because they may rotate. */
final class HikariSettings extends AbstractDataSource {
    private final HikariDataSource pool;
    private final Supplier<DataSource> drivers;

    private HikariSettings(HikariDataSource pool) {
        this.pool = pool;
        this.drivers = driverOf(pool);
    }

    /** Null unless the data source is a Hikari pool, or wraps one. */
    static @Nullable DataSource of(DataSource dataSource) {
        HikariDataSource pool =
                DataSourceUnwrapper.unwrap(dataSource, HikariConfigMXBean.class, HikariDataSource.class);
        return pool == null ? null : new HikariSettings(pool);
    }

    /** Whether the pool's settings say all that there is to know of its connections. */
    static boolean describe(DataSource dataSource) {
        try {
            return dataSource instanceof HikariDataSource pool
                    && pool.getClass().getMethod("getConnection").getDeclaringClass() == HikariDataSource.class;
        } catch (NoSuchMethodException hidden) {
            return false;
        }
    }

    private static Supplier<DataSource> driverOf(HikariDataSource pool) {
        if (pool.getDataSource() != null) {
            DataSource given = UnpooledDataSources.withoutRouter(pool.getDataSource());
            return () -> given;
        } else if (pool.getDataSourceClassName() == null) {
            String url = pool.getJdbcUrl();
            DataSource usual = driverAt(url, pool);
            return () -> {
                String present = HostNames.inUrl(url);
                return present.equals(url) ? usual : driverAt(present, pool);
            };
        }
        DataSource named = UtilityElf.createInstance(pool.getDataSourceClassName(), DataSource.class);
        PropertyElf.setTargetFromProperties(named, pool.getDataSourceProperties());
        return () -> named;
    }

    private static DataSource driverAt(String url, HikariDataSource pool) {
        return new DriverDataSource(url, pool.getDriverClassName(), pool.getDataSourceProperties(), null, null);
    }

    @Override
    public Connection getConnection() throws SQLException {
        HikariCredentialsProvider provider = pool.getCredentialsProvider();
        Credentials credentials = provider != null ? provider.getCredentials() : poolsCredentials();
        return getConnection(credentials.getUsername(), credentials.getPassword());
    }

    /** A subclass may override {@code getCredentials()} or, as was usual before Hikari had that, {@code getPassword()}. */
    @SuppressWarnings("ReferenceEquality") // whether it is the object that the pool stores
    private Credentials poolsCredentials() {
        Credentials given = pool.getCredentials();
        if (pool.getClass() == HikariDataSource.class) {
            return given;
        }
        HikariConfig stored = new HikariConfig();
        pool.copyStateTo(stored);
        return given != stored.getCredentials() ? given : Credentials.of(pool.getUsername(), pool.getPassword());
    }

    @Override
    public Connection getConnection(@Nullable String username, @Nullable String password) throws SQLException {
        DataSource driver = drivers.get();
        Connection connection = username == null ? driver.getConnection() : driver.getConnection(username, password);
        try {
            if (pool.getCatalog() != null) {
                connection.setCatalog(pool.getCatalog());
            }
            if (pool.getSchema() != null) {
                connection.setSchema(pool.getSchema());
            }
            if (pool.getConnectionInitSql() != null) {
                try (Statement statement = connection.createStatement()) {
                    statement.execute(pool.getConnectionInitSql());
                }
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
