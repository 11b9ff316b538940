package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/**
 * Creates or upgrades the schema, and checks at start-up all that would otherwise fail under the first lock.
 *
 * <p>A schema has two numbers. Its version changes only when older nodes can no longer use it. Its revision rises with each
 * change to the script, which is run again to upgrade. A node needs its own version, and its own revision or a later one.
 */
record Schema(Dialect dialect, boolean create) {
    private static final int VERSION = 1;
    private static final int REVISION = 3;

    /** A table or its row; a routine; a column. MariaDB and MySQL have only a number for a routine. */
    private static final Set<String> MISSING = Set.of("42P01", "42S02", "02000", "42883", "42703", "42S22");

    private static final int MISSING_PROCEDURE = 1305;

    /** A missing right. The second is how the trial of the sequence fails. */
    private static final Set<String> DENIED = Set.of("42501", "22012");

    private static final Set<Integer> DENIED_NUMBERS = Set.of(1044, 1142, 1143, 1370);

    void ensure(Connection connection) throws SQLException {
        SqlText sql = dialect.sql();
        if (!Set.of("0", "off")
                .contains(Statements.value(connection, sql.get("read-only")).toLowerCase(Locale.ROOT))) {
            throw new StoreSetupException(
                    "The database is read-only: it is a replica, or the connection is set to read only.",
                    "Point the locks at the primary, with a connection that may write.");
        }
        dialect.checkServer(connection);
        try {
            if (!isCurrent(connection)) {
                install(connection);
            }
            for (String trial : sql.get("try-rights").split(";", -1)) {
                Statements.execute(connection, trial);
            }
        } catch (SQLException e) {
            if (isMissing(e)) {
                throw new StoreSetupException(
                        "The lock schema " + sql.prefix() + "* is missing or incomplete: " + firstLine(e),
                        create
                                ? "Drop what is left of it, and start again."
                                : howToMigrate() + ", or turn schema creation on.",
                        e);
            } else if (isDenied(e)) {
                throw new StoreSetupException(
                        "The database user lacks a right on the lock schema " + sql.prefix() + "*: "
                                + (Statements.state(e).equals("22012") ? "UPDATE on its sequence." : firstLine(e)),
                        "Grant SELECT, INSERT, UPDATE and DELETE on its tables, EXECUTE on its routines and, "
                                + "on PostgreSQL, USAGE and UPDATE on its sequence.",
                        e);
            } else if (Statements.isContention(e) || connection.isClosed()) {
                throw e;
            }
            throw new StoreSetupException(
                    "The database refuses a statement of the lock store: " + firstLine(e),
                    "Change the setting of the server or the session that it names.",
                    e);
        }
    }

    /** The revision is written last, so whoever can read it has the whole schema, whichever node made it. */
    private boolean isCurrent(Connection connection) throws SQLException {
        int version;
        try {
            version =
                    Integer.parseInt(Statements.value(connection, dialect.sql().get("version")));
        } catch (SQLException e) {
            if (create && isMissing(e)) {
                return false;
            }
            throw e;
        }
        if (version != VERSION) {
            throw new StoreSetupException(
                    "The lock schema " + dialect.sql().prefix() + "* has version " + version
                            + ", and this release of Named Locks knows only version " + VERSION + ".",
                    "Upgrade Named Locks to the release that made the schema.");
        }
        return Integer.parseInt(Statements.value(connection, dialect.sql().get("revision"))) >= REVISION;
    }

    private void install(Connection connection) throws SQLException {
        String schema = "The lock schema " + dialect.sql().prefix() + "*";
        if (!create) {
            throw new StoreSetupException(
                    schema + " is that of an older release of Named Locks.",
                    howToMigrate() + " to upgrade it, or turn schema creation on. Running nodes keep their locks.");
        }
        try {
            dialect.install(connection, this::isCurrent);
        } catch (SQLException failure) {
            if (Statements.isContention(failure) || connection.isClosed()) {
                throw failure;
            }
            throw new StoreSetupException(
                    schema + " could not be created or upgraded: " + firstLine(failure),
                    howToMigrate() + ", or let this user create and replace its tables and routines.",
                    failure);
        }
    }

    private String howToMigrate() {
        return "Run " + dialect.sql().schemaResource() + " from the named-locks-core jar as a migration";
    }

    private static boolean isMissing(SQLException e) {
        return MISSING.contains(Statements.state(e)) || e.getErrorCode() == MISSING_PROCEDURE;
    }

    private static boolean isDenied(SQLException e) {
        return DENIED.contains(Statements.state(e)) || DENIED_NUMBERS.contains(e.getErrorCode());
    }

    /** The gist of a failure, as a sentence. */
    static String firstLine(Throwable e) {
        String line = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        return line.endsWith(".") ? line : line + ".";
    }
}
