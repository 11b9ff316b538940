package io.namedlocks.store.jdbc;

import io.namedlocks.store.LockStore;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** One database on a test server. */
record TestDatabase(SqlServer server, String name) {
    private static final Map<SqlServer, TestDatabase> SHARED = new ConcurrentHashMap<>();

    /** For tests that keep to their own namespaces. */
    static TestDatabase sharedOn(SqlServer server) {
        return SHARED.computeIfAbsent(server, TestDatabase::emptyOn);
    }

    static TestDatabase emptyOn(SqlServer server) {
        return new TestDatabase(server, server.createDatabase());
    }

    boolean isPostgres() {
        return server instanceof PostgresServer;
    }

    String url() {
        return url(server.port(), server.user());
    }

    String url(int port, String user) {
        return server.jdbcUrl(name, port) + "?user=" + user;
    }

    DataSource dataSource() {
        return UrlStores.dataSource(url());
    }

    LockStore newStore() {
        return new UrlStores().connect(url());
    }

    void execute(String... statements) {
        server.execute(name, statements);
    }

    long number(String query) {
        try (Connection connection = server.connect(name)) {
            return Long.parseLong(Statements.value(connection, query));
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs a statement in a transaction that stays open until the caller closes the connection. */
    Connection inOpenTransaction(String sql) throws SQLException {
        Connection connection = server.connect(name);
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        Statements.execute(connection, sql);
        return connection;
    }

    /** Has statements run inside the store's write, just before it inserts a key's row. */
    void beforeEachNewRecord(String statements) {
        String trigger = "CREATE TRIGGER watch BEFORE INSERT ON named_locks_records FOR EACH ROW ";
        if (isPostgres()) {
            execute(
                    "CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + statements
                            + " RETURN NEW; END $$",
                    trigger + "EXECUTE FUNCTION watch()");
        } else {
            execute(trigger + "BEGIN " + statements + " END");
        }
    }

    void makeUnreadable(String namespace, String key) {
        execute("UPDATE named_locks_records SET format = 2 WHERE namespace = '" + namespace + "' AND record_key = '"
                + key + "'");
    }
}
