package io.namedlocks.spring.autoconfigure;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * Where a connection leads. A wrapper or a pool may change that in ways that its settings don't show, so the application's
 * data source is asked for a connection, and the store's own are made to match.
 *
 * @param server the URL, without its properties and with its hosts in lower case
 */
record Destination(
        String server, @Nullable String catalog, @Nullable String schema) {
    private static final long LONGEST_CONNECT_SECONDS = 60;
    private static final Pattern AUTHORITY = Pattern.compile("//[^/]+");

    /** Returns {@code copy}, whose connections now lead where those of {@code own} do. */
    static DataSource follow(DataSource own, DataSource copy, String tablePrefix) {
        Destination wanted = of(own);
        Destination elsewhere = CompletableFuture.supplyAsync(
                        () -> of(own), task -> new Thread(null, task, "named-locks-connect", 0, false).start())
                .orTimeout(LONGEST_CONNECT_SECONDS, TimeUnit.SECONDS)
                .join();
        Destination found = of(copy);
        String which = "The application's " + own.getClass().getName();
        if (!found.server.equals(wanted.server) || !found.server.equals(elsewhere.server)) {
            throw new StoreSetupException(
                    which + " leads to another database than its settings name.", UnpooledDataSources.ACTION);
        } else if (tablePrefix.contains(".")) {
            return copy;
        } else if (!wanted.equals(elsewhere)) {
            throw new StoreSetupException(
                    which + " chooses its schema by thread, and all nodes must keep their locks in the same one.",
                    "Put a schema in front of named-locks.jdbc.table-prefix, or set named-locks.jdbc.url.");
        } else if (wanted.equals(found)) {
            return copy;
        } else if (found.hasTables(copy, tablePrefix)) {
            throw new StoreSetupException(
                    which + " works in '" + wanted.name() + "', but other nodes may be using the lock tables in '"
                            + found.name() + "'.",
                    "Name the schema on all nodes, as in named-locks.jdbc.table-prefix=" + found.name() + "."
                            + tablePrefix + " to keep those tables.");
        }
        return new DelegatingDataSource(copy) {
            @Override
            public Connection getConnection() throws SQLException {
                return wanted.enter(super.getConnection());
            }
        };
    }

    private static Destination of(DataSource source) {
        try (Connection connection = source.getConnection()) {
            String url = connection.getMetaData().getURL();
            String server = AUTHORITY
                    .matcher(url.split("\\?", 2)[0])
                    .replaceFirst(host -> Matcher.quoteReplacement(host.group().toLowerCase(Locale.ROOT)));
            return new Destination(server, connection.getCatalog(), connection.getSchema());
        } catch (SQLException e) {
            throw unusable(e);
        }
    }

    private boolean hasTables(DataSource source, String prefix) {
        try (Connection connection = source.getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(catalog, schema, prefix.toLowerCase(Locale.ROOT) + "records", null)) {
            return tables.next();
        } catch (SQLException e) {
            throw unusable(e);
        }
    }

    private Connection enter(Connection connection) throws SQLException {
        try {
            connection.setCatalog(catalog);
            connection.setSchema(schema);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** MariaDB and MySQL have only catalogs. */
    private @Nullable String name() {
        return schema != null ? schema : catalog;
    }

    private static StoreSetupException unusable(SQLException cause) {
        return new StoreSetupException(
                "The JDBC lock store can't use its database: " + cause.getMessage(),
                "Check the URL, the user and the password, and that the server is up.",
                cause);
    }
}
