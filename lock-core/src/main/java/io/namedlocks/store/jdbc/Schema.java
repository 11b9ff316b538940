package io.namedlocks.store.jdbc;

import io.namedlocks.store.StoreSetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;

/** Creates the schema where it is missing, and checks at start-up all that would otherwise fail under the first lock. */
record Schema(Dialect dialect, boolean create) {
    private static final int VERSION = 1;

    /** A table or its row; a routine; a column. MariaDB and MySQL have only a number for a routine. */
    private static final Set<String> MISSING = Set.of("42P01", "42S02", "02000", "42883", "42703", "42S22");

    private static final int MISSING_PROCEDURE = 1305;

    /** A missing right. The second is how the trial of the sequence fails. */
    private static final Set<String> DENIED = Set.of("42501", "22012");

    private static final Set<Integer> DENIED_NUMBERS = Set.of(1044, 1142, 1143, 1370);

    void ensure(Connection connection) throws SQLException {
        SqlText sql = dialect.sql();
        if (!Set.of("0", "off")
                .contains(Jdbc.value(connection, sql.get("read-only")).toLowerCase(Locale.ROOT))) {
            throw new StoreSetupException(
                    "The database is read-only: it is a replica, or the connection is set to read only.",
                    "Point the locks at the primary, with a connection that may write.",
                    null);
        }
        dialect.checkServer(connection);
        try {
            checkVersion(create ? versionOrCreate(connection) : version(connection));
            for (String trial : sql.get("try-rights").split(";", -1)) {
                Jdbc.execute(connection, trial);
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
                                + (Jdbc.state(e).equals("22012") ? "UPDATE on its sequence." : firstLine(e)),
                        "Grant SELECT, INSERT, UPDATE and DELETE on its tables, EXECUTE on its routines and, "
                                + "on PostgreSQL, USAGE and UPDATE on its sequence.",
                        e);
            }
            throw e;
        }
    }

    private int version(Connection connection) throws SQLException {
        return Integer.parseInt(Jdbc.value(connection, dialect.sql().get("version")));
    }

    /** The version is written last, so whoever can read it has the whole schema, whichever node made it. */
    private int versionOrCreate(Connection connection) throws SQLException {
        try {
            return version(connection);
        } catch (SQLException e) {
            if (!isMissing(e)) {
                throw e;
            }
        }
        try {
            for (String statement : dialect.schemaStatements()) {
                Jdbc.execute(connection, statement);
            }
            return VERSION;
        } catch (SQLException failure) {
            if (Jdbc.isContention(failure)) {
                throw failure;
            }
            try {
                return version(connection);
            } catch (SQLException stillMissing) {
                failure.addSuppressed(stillMissing);
                throw new StoreSetupException(
                        "The lock schema " + dialect.sql().prefix() + "* could not be created: " + firstLine(failure),
                        howToMigrate() + ", or let this user create tables and routines.",
                        failure);
            }
        }
    }

    private void checkVersion(int found) {
        if (found != VERSION) {
            throw new StoreSetupException(
                    "The lock schema " + dialect.sql().prefix() + "* has version " + found
                            + ", and this release of Named Locks knows only version " + VERSION + ".",
                    "Upgrade Named Locks to the release that made the schema.",
                    null);
        }
    }

    private String howToMigrate() {
        return "Run " + dialect.sql().schemaResource() + " from the named-locks-core jar as a migration";
    }

    private static boolean isMissing(SQLException e) {
        return MISSING.contains(Jdbc.state(e)) || e.getErrorCode() == MISSING_PROCEDURE;
    }

    private static boolean isDenied(SQLException e) {
        return DENIED.contains(Jdbc.state(e)) || DENIED_NUMBERS.contains(e.getErrorCode());
    }

    /** The gist of a failure, as a sentence. */
    static String firstLine(Throwable e) {
        String line = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        return line.endsWith(".") ? line : line + ".";
    }
}
