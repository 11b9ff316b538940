package io.namedlocks.store.jdbc;

import io.namedlocks.store.WriteReply;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Sends writes. A write waits briefly for rows that another has locked. Once that has not been enough, writes do not wait
 * at all for a while, so that a key that stays locked does not hold up the others each time.
 */
final class Writes {
    /** The writer of a sweep's evictions, which needs no lease. */
    static final String SWEEPER = "";

    private static final long IMPATIENCE = Duration.ofSeconds(1).toNanos();

    private final Dialect dialect;
    private final String namespace;
    private volatile long patientFrom = System.nanoTime();

    Writes(Dialect dialect, String namespace) {
        this.dialect = dialect;
        this.namespace = namespace;
    }

    WriteReply send(Connection connection, String node, long number, WriteText write) throws SQLException {
        boolean patient = System.nanoTime() - patientFrom >= 0;
        String answer;
        try {
            answer = Statements.value(
                    connection, dialect.sql().get("write"), namespace, node, number, patient, write.text());
        } catch (SQLException e) {
            if (Statements.isContention(e)) {
                patientFrom = System.nanoTime() + IMPATIENCE;
            }
            throw e;
        }
        if (answer.equals("PAUSED")) {
            throw new SQLException(
                    "The database may have lost locks, and takes no writes until their leases have run out");
        }
        WriteReply reply = write.reply(answer);
        if (reply.status() == WriteReply.Status.NO_LEASE) {
            dialect.prepare(connection);
        } else if (patient && metBusyKey(reply)) {
            patientFrom = System.nanoTime() + IMPATIENCE;
        }
        return reply;
    }

    static boolean metBusyKey(WriteReply reply) {
        return reply.results().stream().anyMatch(result -> result.outcome() == WriteReply.Outcome.BUSY);
    }
}
