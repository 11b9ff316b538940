package io.namedlocks.store.jdbc;

import io.namedlocks.internal.time.Daemons;
import io.namedlocks.store.HostNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Opens and ends the store's connections. The first one tells the dialect and where the tables are. */
final class Connector {
    /** Where connections come from. The dialect is unknown for the first. */
    interface Source {
        Connection open(@Nullable Dialect dialect) throws SQLException;
    }

    /** The source leads only to an address that DNS no longer gives, where a replaced primary may be running on. */
    static final class AddressMoved extends SQLException {
        private static final long serialVersionUID = 1L;

        AddressMoved() {
            super("The database's host name has a new address, and the data source connects to the one that the JVM "
                    + "has cached. Give the store a JDBC URL instead, with which it follows the name at once.");
        }
    }

    private static final System.Logger LOG = System.getLogger(JdbcLockStore.class.getName());

    private static final ThreadFactory ABORTERS = Daemons.named("named-locks-jdbc-abort");

    private final Source source;
    private final String prefix;
    private final Duration timeout;
    private volatile @Nullable Dialect dialect;
    private volatile @Nullable String database;

    Connector(Source source, String prefix, Duration timeout) {
        this.source = source;
        this.prefix = prefix;
        this.timeout = timeout;
    }

    Dialect dialect() {
        return Objects.requireNonNull(dialect);
    }

    /** How long a statement may stay unanswered. */
    Duration timeout() {
        return timeout;
    }

    /** How long it may take to connect for the first time, load the driver and create the schema. */
    Duration startTimeout() {
        return timeout.multipliedBy(10);
    }

    Connection open() throws SQLException {
        Connection connection = openAtPresentAddress();
        try {
            limit(connection, timeout);
            if (!connection.getAutoCommit()) {
                // A pool may have left a transaction of its own open, which a change of mode would commit.
                connection.rollback();
                connection.setAutoCommit(true);
            }
            if (dialect == null) {
                database = connection.getCatalog();
                dialect = Dialect.of(connection, prefix);
            } else if (!Objects.equals(database, connection.getCatalog())) {
                throw new SQLException("The data source led to the database " + database + " at start-up, and leads to "
                        + connection.getCatalog()
                        + " now. Give the locks a data source that always leads to the same one.");
            }
            dialect().prepare(connection);
            return connection;
        } catch (SQLException | RuntimeException | Error e) {
            close(connection);
            throw e;
        }
    }

    /** A source that follows DNS fails this only if the name moves between its look-up and this one. */
    private Connection openAtPresentAddress() throws SQLException {
        for (int attempt = 0; attempt < 3; attempt++) {
            Connection connection = source.open(dialect);
            boolean present = false;
            try {
                String url = Objects.requireNonNullElse(connection.getMetaData().getURL(), "");
                present = HostNames.inUrl(url).equals(url);
            } finally {
                if (!present) {
                    close(connection);
                }
            }
            if (present) {
                return connection;
            }
        }
        throw new AddressMoved();
    }

    static void limit(Connection connection, Duration timeout) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, Math.toIntExact(timeout.toMillis()));
    }

    /** Ends a connection that another thread may be using. A driver may block in this, so it gets a thread of its own. */
    static void abort(Connection connection) {
        ABORTERS.newThread(() -> {
                    try {
                        connection.abort(Runnable::run);
                    } catch (SQLException e) {
                        LOG.log(System.Logger.Level.DEBUG, "Could not abort a connection", e);
                    }
                })
                .start();
    }

    static void close(Connection connection) {
        try {
            connection.close();
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.DEBUG, "Could not close a connection", e);
        }
    }
}
