package io.namedlocks.store.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;

/** Runs single statements. */
final class Statements {
    interface Rows<T> {
        T read(ResultSet rows) throws SQLException;
    }

    /** A serialization failure or InnoDB's deadlock; PostgreSQL's deadlock and lock time-out. */
    private static final Set<String> CONTENTION = Set.of("40001", "40P01", "55P03");

    private static final int INNODB_LOCK_TIMEOUT = 1205;

    private Statements() {}

    static <T> T query(Connection connection, String sql, Rows<T> reader, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            try (ResultSet rows = statement.executeQuery()) {
                return reader.read(rows);
            }
        }
    }

    /** The first value of an answer that always has one. */
    static String value(Connection connection, String sql, Object... arguments) throws SQLException {
        return query(connection, sql, rows -> text(first(rows), 1), arguments);
    }

    static ResultSet first(ResultSet rows) throws SQLException {
        if (!rows.next()) {
            throw new SQLException("A row that the lock store needs is missing", "02000");
        }
        return rows;
    }

    /** A column that is text in one dialect and binary in another. */
    static String text(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value == null) {
            throw new SQLException("The answer is empty. It may be larger than max_allowed_packet.");
        }
        return value instanceof String || value instanceof Number
                ? value.toString()
                : new String(row.getBytes(column), US_ASCII);
    }

    static void update(Connection connection, String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, arguments);
            statement.execute();
        }
    }

    /** Runs SQL as it is written. */
    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    /** A list of {@code count} equal parts, for a statement. */
    static String repeat(String part, String separator, int count) {
        return String.join(separator, Collections.nCopies(count, part));
    }

    /** Whether a statement was rolled back because it met another, so that it can simply be run again. */
    static boolean isContention(SQLException e) {
        return CONTENTION.contains(state(e)) || e.getErrorCode() == INNODB_LOCK_TIMEOUT;
    }

    static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }

    private static void bind(PreparedStatement statement, Object[] arguments) throws SQLException {
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
    }
}
