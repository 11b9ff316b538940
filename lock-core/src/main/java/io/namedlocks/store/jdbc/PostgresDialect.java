package io.namedlocks.store.jdbc;

import io.namedlocks.store.HostNames;
import io.namedlocks.store.StoreSetupException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.sql.DataSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** PostgreSQL. Nothing is kept in the session, so a pooler may give each call to another one. */
record PostgresDialect(SqlText sql) implements Dialect {
    @Override
    public void prepare(Connection connection) throws SQLException {
        // A named statement would be session state. The procedures keep their plans themselves.
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
    }

    @Override
    public DataSource pastDnsCache(DataSource given) throws SQLException {
        if (given.getClass() != PGSimpleDataSource.class) {
            return given;
        }
        PGSimpleDataSource plain = (PGSimpleDataSource) given;
        String[] hosts =
                Arrays.stream(plain.getServerNames()).map(HostNames::current).toArray(String[]::new);
        if (Arrays.equals(hosts, plain.getServerNames())) {
            return given;
        }
        PGSimpleDataSource copy = new PGSimpleDataSource();
        try {
            copy.initializeFrom(plain);
        } catch (IOException | ClassNotFoundException e) {
            throw new SQLException(e);
        }
        copy.setServerNames(hosts);
        return copy;
    }

    @Override
    public Dialect inDefaultSchema(Connection connection) throws SQLException {
        prepare(connection);
        List<String> schemas = Statements.query(connection, sql.get("schemas"), rows -> {
            List<String> names = new ArrayList<>();
            while (rows.next()) {
                names.add(rows.getString(1));
            }
            return names;
        });
        if (schemas.size() != 1 || schemas.get(0).matches("(?s).*(['\\\\]|\\$\\w*\\$).*")) {
            throw new StoreSetupException(
                    "The connection's search_path does not lead to one schema that can have the lock tables "
                            + sql.prefix() + "*, but to " + schemas + ".",
                    "Name the schema in the table prefix, as in public." + sql.prefix()
                            + " (in Spring Boot, named-locks.jdbc.table-prefix).");
        }
        return new PostgresDialect(sql.in(schemas.get(0)));
    }

    /** The script is one statement, which waits for any other node's. */
    @Override
    public void install(Connection connection, DedicatedConnection.Call<Boolean> isCurrent) throws SQLException {
        Statements.execute(connection, sql.schema());
    }

    @Override
    public boolean notifies() {
        return true;
    }
}
