package io.namedlocks.store.jdbc;

import java.io.IOException;
import java.lang.reflect.Field;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;

/**
 * Waits for notifications on a connection that one thread has to itself.
 *
 * <p>The driver's {@code getNotifications} returns only after a millisecond without input. A notification then takes 1.3 ms
 * in place of 0.25 ms on loopback, and a steady flow holds everything back. So this takes a notification off the driver's
 * stream itself, and leaves every other message to the driver. Where that stream is out of reach, the driver does it all.
 */
final class Notifications {
    private static final int NOTIFICATION = 'A';

    private final Connection connection;
    private final PGConnection driver;
    private final @Nullable PGStream stream;

    Notifications(Connection connection) throws SQLException {
        this.connection = connection;
        this.driver = connection.unwrap(PGConnection.class);
        this.stream = streamOf(connection);
    }

    /** The next payloads, or none if the limit passes in silence. The limit is the connection's time-out from then on. */
    List<String> next(Duration limit) throws SQLException {
        if (stream == null) {
            return payloads(driver.getNotifications(Math.toIntExact(limit.toMillis())));
        }
        Connector.limit(connection, limit);
        try {
            try {
                if (stream.peekChar() != NOTIFICATION) {
                    return pending();
                }
            } catch (SocketTimeoutException silence) {
                return List.of();
            }
            stream.skip(9); // The type, the length and the sender's process id.
            stream.receiveString(); // The channel.
            return List.of(stream.receiveString());
        } catch (IOException e) {
            throw new SQLException("The connection for notifications has ended", "08006", e);
        }
    }

    /** The payloads that have arrived, among them those that came while a statement ran. */
    List<String> pending() throws SQLException {
        return payloads(driver.getNotifications());
    }

    private static List<String> payloads(PGNotification @Nullable [] notifications) {
        return notifications == null
                ? List.of()
                : Stream.of(notifications).map(PGNotification::getParameter).toList();
    }

    private static @Nullable PGStream streamOf(Connection connection) {
        try {
            Field field = QueryExecutorBase.class.getDeclaredField("pgStream");
            field.setAccessible(true);
            return (PGStream) field.get(connection.unwrap(BaseConnection.class).getQueryExecutor());
        } catch (ReflectiveOperationException | SQLException | RuntimeException | LinkageError outOfReach) {
            return null;
        }
    }
}
