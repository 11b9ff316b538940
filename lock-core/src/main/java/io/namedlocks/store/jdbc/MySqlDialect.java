package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** MariaDB and MySQL. */
record MySqlDialect(SqlText sql) implements Dialect {
    @Override
    public void prepare(Connection connection) throws SQLException {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        Jdbc.execute(connection, sql.get("session"));
        Jdbc.update(connection, sql.get("set-started"), started(connection));
    }

    /** The second in which the server started. Every node must get the same, so clock and uptime are of one second. */
    private long started(Connection connection) throws SQLException {
        long before = Long.parseLong(Jdbc.value(connection, sql.get("seconds")));
        while (true) {
            long uptime = Jdbc.query(
                    connection, sql.get("uptime"), rows -> Jdbc.first(rows).getLong(2));
            long after = Long.parseLong(Jdbc.value(connection, sql.get("seconds")));
            if (after == before) {
                return after - uptime;
            }
            before = after;
        }
    }

    @Override
    public void checkServer(Connection connection) throws SQLException {
        if (Jdbc.query(connection, sql.get("many-primaries"), ResultSet::next)) {
            throw new StoreSetupException(
                    "The database is a cluster with several primaries (Galera or multi-primary Group Replication), "
                            + "whose row locks do not exclude each other.",
                    "Keep the locks on a server with one primary, or in Redis.",
                    null);
        }
    }

    @Override
    public List<String> schemaStatements() {
        return Stream.of(sql.schema().replaceAll("(?m)^(--|DELIMITER ).*$", "").split("(?m) //$"))
                .filter(statement -> !statement.isBlank())
                .toList();
    }

    @Override
    public boolean notifies() {
        return false;
    }
}
