package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** What differs between databases, beyond their SQL files. */
interface Dialect {
    /** Picks the dialect of a connection's database. */
    static Dialect of(Connection connection, String prefix) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        return of(database.getDatabaseProductName(), database.getDatabaseProductVersion(), prefix);
    }

    static Dialect of(String product, String version, String prefix) {
        // MySQL's driver calls MariaDB "MySQL 5.5.5-10.11.6-MariaDB".
        Runtime.Version number = Pattern.compile("[1-9]\\d*(\\.\\d+)*")
                .matcher(version.replaceFirst("^5\\.5\\.5-", ""))
                .results()
                .map(found -> Runtime.Version.parse(found.group().replaceFirst("(\\.0)+$", "")))
                .findFirst()
                .orElse(Runtime.Version.parse("1"));
        if (product.equals("PostgreSQL") && number.feature() >= 12) {
            return new PostgresDialect(new SqlText("postgresql", prefix));
        }
        String oldest = version.contains("MariaDB") ? "10.6" : "8.0.29";
        if (List.of("MariaDB", "MySQL").contains(product) && number.compareTo(Runtime.Version.parse(oldest)) >= 0) {
            return new MySqlDialect(new SqlText("mysql", prefix));
        }
        throw new StoreSetupException(
                "The JDBC lock store does not support " + product + " " + version + ".",
                "Use PostgreSQL 12, MariaDB 10.6 or MySQL 8.0.29, or a later version; or keep the locks in Redis, "
                        + "or in memory if there is only one process.",
                null);
    }

    SqlText sql();

    /** Readies a new connection, and again one that may have been led to another server since. */
    void prepare(Connection connection) throws SQLException;

    /** Refuses a server on which row locks would not exclude each other. */
    default void checkServer(Connection connection) throws SQLException {}

    /** The schema, in the pieces in which the driver takes it. */
    List<String> schemaStatements();

    /** Whether the database sends notifications. */
    boolean notifies();
}
