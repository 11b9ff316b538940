package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** What differs between databases, beyond their SQL files. */
interface Dialect {
    /** Picks the dialect of a connection's database. Its statements name the schema, whatever a later session's default is. */
    static Dialect of(Connection connection, String prefix) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        Dialect asConfigured = of(database.getDatabaseProductName(), database.getDatabaseProductVersion(), prefix);
        return prefix.contains(".") ? asConfigured : asConfigured.inDefaultSchema(connection);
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
        String oldest = version.contains("MariaDB") ? "10.6" : "8.0.11";
        if (List.of("MariaDB", "MySQL").contains(product) && number.compareTo(Runtime.Version.parse(oldest)) >= 0) {
            return new MySqlDialect(new SqlText("mysql", prefix));
        }
        throw new StoreSetupException(
                "The JDBC lock store does not support " + product + " " + version + ".",
                "Use PostgreSQL 12, MariaDB 10.6 or MySQL 8, or a later version; or keep the locks in Redis, "
                        + "or in memory if there is only one process.");
    }

    SqlText sql();

    /** This dialect, with a prefix that names the schema where this connection finds the tables or would create them. */
    Dialect inDefaultSchema(Connection connection) throws SQLException;

    /** Readies a new connection, and again one that may have been led to another server since. */
    void prepare(Connection connection) throws SQLException;

    /** A data source like this one that connects to where DNS leads now; or this one, if the driver offers no way. */
    default DataSource pastDnsCache(DataSource given) throws SQLException {
        return given;
    }

    /** Refuses a server whose settings the store can't work with. */
    default void checkServer(Connection connection) throws SQLException {}

    /** Runs the script, unless another node has done so meanwhile. */
    void install(Connection connection, DedicatedConnection.Call<Boolean> isCurrent) throws SQLException;

    /** Whether the database sends notifications. */
    default boolean notifies() {
        return false;
    }
}
