package io.namedlocks.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;

/** PostgreSQL. Nothing is kept in the session, so a pooler may give each call to another one. */
record PostgresDialect(SqlText sql) implements Dialect {
    @Override
    public void prepare(Connection connection) throws SQLException {
        // A named statement would be session state. The procedures keep their plans themselves.
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
    }

    /** Sent at once, the script is one transaction. */
    @Override
    public List<String> schemaStatements() {
        return List.of(sql.schema());
    }

    @Override
    public boolean notifies() {
        return true;
    }
}
