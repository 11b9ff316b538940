package io.namedlocks.spring.jdbc;

import io.namedlocks.spring.autoconfigure.JdbcLockStoreAutoConfiguration;
import io.namedlocks.spring.support.Apps;
import io.namedlocks.testservers.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Applications that keep their locks in a database. */
final class JdbcApps {
    private JdbcApps() {}

    static ApplicationContextRunner withoutDataSource(Class<?>... beans) {
        return Apps.runner(beans)
                .withConfiguration(AutoConfigurations.of(JdbcLockStoreAutoConfiguration.class))
                .withPropertyValues("named-locks.store=JDBC", "named-locks.namespace=app");
    }

    static ApplicationContextRunner on(SqlServer server, String database, Class<?>... beans) {
        return withoutDataSource(beans)
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + server.jdbcUrl(database),
                        "spring.datasource.username=" + server.user());
    }

    /** What another connection sees. */
    static long number(SqlServer server, String database, String query) throws SQLException {
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next() ? rows.getLong(1) : -1;
        }
    }
}
