package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/** MariaDB and MySQL. */
record MySqlDialect(SqlText sql) implements Dialect {
    @Override
    public Dialect inDefaultSchema(Connection connection) throws SQLException {
        String database = Statements.query(
                connection, sql.get("schemas"), rows -> Statements.first(rows).getString(1));
        if (database == null) {
            throw new StoreSetupException(
                    "The connection has no default database for the lock tables.",
                    "Name one in the URL, or in the table prefix, as in shop." + sql.prefix() + ".");
        }
        return new MySqlDialect(sql.in("`" + database.replace("`", "``") + "`"));
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        Statements.execute(connection, sql.get("session"));
        Statements.update(connection, sql.get("set-started"), started(connection));
    }

    /** The second in which the server started. Every node must get the same, so clock and uptime are of one second. */
    private long started(Connection connection) throws SQLException {
        long before = Long.parseLong(Statements.value(connection, sql.get("seconds")));
        while (true) {
            long uptime = Statements.query(
                    connection,
                    sql.get("uptime"),
                    rows -> Statements.first(rows).getLong(2));
            long after = Long.parseLong(Statements.value(connection, sql.get("seconds")));
            if (after == before) {
                return after - uptime;
            }
            before = after;
        }
    }

    @Override
    public void checkServer(Connection connection) throws SQLException {
        if (Statements.query(connection, sql.get("many-primaries"), ResultSet::next)) {
            throw new StoreSetupException(
                    "The database is a cluster with several primaries (Galera or multi-primary Group Replication), "
                            + "whose row locks do not exclude each other.",
                    "Keep the locks on a server with one primary, or in Redis.");
        }
        if (Statements.query(connection, sql.get("logs-statements"), ResultSet::next)) {
            throw new StoreSetupException(
                    "The database has binlog_format=STATEMENT, under which InnoDB takes no writes at READ COMMITTED.",
                    "Set binlog_format to ROW or MIXED.");
        }
    }

    @Override
    public void install(Connection connection, DedicatedConnection.Call<Boolean> isCurrent) throws SQLException {
        if (!Statements.value(connection, sql.get("lock-schema")).equals("1")) {
            throw new SQLException("Another node has been running the script for too long");
        }
        try {
            if (isCurrent.on(connection)) {
                return;
            }
            for (String statement : sql.schema()
                    .replaceAll("(?m)^(--|DELIMITER ).*$", "")
                    .strip()
                    .split("(?m) //$", 0)) {
                try {
                    Statements.execute(connection, statement);
                } catch (SQLException e) {
                    // Dropping takes a right even where there is nothing to drop. If there is, the next statement
                    // fails.
                    if (!statement.strip().startsWith("DROP ")) {
                        throw e;
                    }
                }
            }
        } finally {
            Statements.execute(connection, sql.get("unlock-schema"));
        }
    }
}
