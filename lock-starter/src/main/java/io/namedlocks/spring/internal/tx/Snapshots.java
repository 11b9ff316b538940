package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.TransactionLocks;
import io.r2dbc.spi.IsolationLevel;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds out whether a transaction already reads from a snapshot. Each client library is linked by a class of its own. */
final class Snapshots {

    /** They keep a read repeatable by locking its rows, so a read that comes later is fresh. */
    private static final Pattern LOCKING = Pattern.compile("(Microsoft SQL Server|DB2|Apache Derby|SQLite).*");

    private static final Pattern MYSQL = Pattern.compile("(MySQL|MariaDB).*", Pattern.CASE_INSENSITIVE);
    private static final String ACTIVE_TRANSACTION = "25001";

    private Snapshots() {}

    /** Takes a level above {@code READ COMMITTED}, and gives null if the database has no snapshots at it. */
    private static @Nullable String describe(String product, int level) {
        if (level == Connection.TRANSACTION_REPEATABLE_READ) {
            return LOCKING.matcher(product).matches() ? null : product + " at REPEATABLE READ";
        } else if (level == Connection.TRANSACTION_SERIALIZABLE) {
            return LOCKING.matcher(product).matches() || MYSQL.matcher(product).matches()
                    ? null
                    : product + " at SERIALIZABLE";
        }
        return product + " at isolation level " + level;
    }

    /** The connections of this thread's transactions. */
    static final class Jdbc implements TransactionLocks.Snapshot {

        /** Asking for the level is a round trip, so it is asked once a transaction. */
        private final Map<ConnectionHolder, Optional<String>> kinds = new HashMap<>(2);

        @Override
        public @Nullable String describe() {
            for (Object resource :
                    TransactionSynchronizationManager.getResourceMap().values()) {
                if (resource instanceof ConnectionHolder holder && holder.getConnectionHandle() != null) {
                    try {
                        Optional<String> kind =
                                kinds.containsKey(holder) ? kinds.get(holder) : kindOf(holder.getConnection());
                        kinds.put(holder, kind);
                        if (kind.isPresent() && hasBegun(holder.getConnection())) {
                            return kind.get();
                        }
                    } catch (SQLException failure) {
                        throw new UncategorizedSQLException(
                                "Checking the transaction's snapshot for a lock", null, failure);
                    }
                }
            }
            return null;
        }

        private static Optional<String> kindOf(Connection connection) throws SQLException {
            int level = connection.getAutoCommit() ? Connection.TRANSACTION_NONE : connection.getTransactionIsolation();
            return level <= Connection.TRANSACTION_READ_COMMITTED
                    ? Optional.empty()
                    : Optional.ofNullable(
                            Snapshots.describe(connection.getMetaData().getDatabaseProductName(), level));
        }

        /** Setting the level that it has already changes nothing, and is refused after a transaction's first statement. */
        private static boolean hasBegun(Connection connection) throws SQLException {
            String product = connection.getMetaData().getDatabaseProductName();
            try {
                if (MYSQL.matcher(product).matches()) {
                    try (Statement probe = connection.createStatement()) {
                        probe.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                    }
                } else if (product.equals("PostgreSQL")) {
                    connection.setTransactionIsolation(connection.getTransactionIsolation());
                } else {
                    return true; // It can't be asked.
                }
                return false;
            } catch (SQLException refusal) {
                if (ACTIVE_TRANSACTION.equals(refusal.getSQLState())) {
                    return true;
                }
                throw refusal;
            }
        }
    }

    /** The connections of a reactive transaction. Spring counts each time that it hands one out. */
    record R2dbc(Collection<Object> resources) implements TransactionLocks.Snapshot {

        @Override
        public @Nullable String describe() {
            for (Object resource : resources) {
                if (resource instanceof org.springframework.r2dbc.connection.ConnectionHolder holder
                        && holder.isOpen()) {
                    IsolationLevel level = holder.getConnection().getTransactionIsolationLevel();
                    if (IsolationLevel.REPEATABLE_READ.equals(level) || IsolationLevel.SERIALIZABLE.equals(level)) {
                        return Snapshots.describe(
                                holder.getConnection().getMetadata().getDatabaseProductName(),
                                IsolationLevel.SERIALIZABLE.equals(level)
                                        ? Connection.TRANSACTION_SERIALIZABLE
                                        : Connection.TRANSACTION_REPEATABLE_READ);
                    }
                }
            }
            return null;
        }
    }
}
