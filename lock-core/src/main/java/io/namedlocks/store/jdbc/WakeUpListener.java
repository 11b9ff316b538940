package io.namedlocks.store.jdbc;

import io.namedlocks.internal.time.Daemons;
import io.namedlocks.store.LockStore;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hears PostgreSQL's wake-ups, {@code node hexkey[ version entries]}, on a thread and a connection of its own.
 *
 * <p>Behind a pooler in transaction mode LISTEN succeeds and delivers nothing. So each connection first has to hear a
 * notification from another, on a channel that is used only once: the real one is then never left on a pooled session.
 */
final class WakeUpListener {
    private static final System.Logger LOG = System.getLogger(JdbcLockStore.class.getName());
    private static final Duration SILENCE = Duration.ofSeconds(3);
    private static final long RECONNECT_MILLIS = 200;
    private static final long LAST_RECONNECT_MILLIS = 10_000;
    private static final long FIRST_RETRY_MILLIS = 2_000;
    private static final long LAST_RETRY_MILLIS = 3_600_000;

    private final Connector connector;
    private final DedicatedConnection sender;
    private final LockStore.WakeUps wakeUps;
    private final String channel = newChannel();
    private final Thread thread = Daemons.named("named-locks-jdbc-listen").newThread(this::run);

    private volatile @Nullable Connection connection;
    private volatile boolean delivering;
    private volatile boolean closed;

    WakeUpListener(Connector connector, DedicatedConnection sender, LockStore.WakeUps wakeUps) {
        this.connector = connector;
        this.sender = sender;
        this.wakeUps = wakeUps;
    }

    void start() {
        thread.start();
    }

    /** Where to send this store's wake-ups. */
    String channel() {
        return channel;
    }

    boolean isDelivering() {
        return delivering;
    }

    void reconnect() {
        delivering = false;
        Connection open = connection;
        if (open != null) {
            Connector.abort(open);
        }
    }

    void close() {
        closed = true;
        reconnect();
        thread.interrupt();
    }

    private void run() {
        long reconnect = RECONNECT_MILLIS;
        long retry = FIRST_RETRY_MILLIS;
        Throwable failure = null;
        while (!closed) {
            long pause = reconnect;
            reconnect = Math.min(reconnect * 3, LAST_RECONNECT_MILLIS);
            try (Connection open = connector.open()) {
                connection = open;
                if (failure != null) {
                    LOG.log(
                            Level.DEBUG,
                            "Wake-ups were interrupted. Waiters for locks have polled meanwhile.",
                            failure);
                    failure = null;
                }
                Notifications notifications = new Notifications(open);
                if (!closed && hearsProbe(open, notifications)) {
                    retry = FIRST_RETRY_MILLIS;
                    reconnect = RECONNECT_MILLIS;
                    pause = RECONNECT_MILLIS;
                    listen(open, notifications);
                } else if (!closed) {
                    LOG.log(
                            retry == FIRST_RETRY_MILLIS ? Level.INFO : Level.DEBUG,
                            "LISTEN delivers nothing, as behind PgBouncer in transaction mode. Waiters for locks poll instead.");
                    pause = retry;
                    retry = Math.min(retry * 8, LAST_RETRY_MILLIS);
                }
            } catch (SQLException | RuntimeException | Error e) {
                failure = e; // Logged later: the heap may be full now.
            }
            delivering = false;
            connection = null;
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
        }
    }

    private boolean hearsProbe(Connection open, Notifications notifications) throws SQLException {
        SqlText sql = connector.dialect().sql();
        String probe = newChannel();
        Statements.execute(open, sql.get("listen", probe));
        CompletableFuture<String> sent = sender.submit(other -> Statements.value(other, sql.get("notify"), probe));
        if (!notifications.next(connector.timeout()).isEmpty()) {
            return true;
        } else if (!sent.isDone() || sent.isCompletedExceptionally()) {
            throw new SQLException("The probe could not be sent in time");
        }
        return false;
    }

    /** Never ends with the connection in good order, which a pool would then hand out still listening. */
    private void listen(Connection open, Notifications notifications) throws SQLException {
        try {
            while (!closed) {
                // Listening again changes nothing, but shows that a silent connection is still there.
                Statements.execute(open, connector.dialect().sql().get("listen", channel));
                delivering = true;
                List<String> payloads = notifications.pending();
                do {
                    payloads.forEach(this::deliver);
                    payloads = notifications.next(SILENCE);
                } while (!payloads.isEmpty());
            }
        } finally {
            open.abort(Runnable::run);
        }
    }

    private void deliver(String payload) {
        String[] parts = payload.split(" ", 3);
        if (parts.length > 1) {
            String key = RecordText.unhex(parts[1]);
            wakeUps.wake(key, parts.length == 3 ? RecordText.parseWithVersion(key, parts[2], 0) : null);
        }
    }

    private static String newChannel() {
        return "named_locks_" + UUID.randomUUID().toString().replace("-", "");
    }
}
