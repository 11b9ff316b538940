package io.namedlocks.store.jdbc;

import io.namedlocks.store.Edit;
import io.namedlocks.store.Entry;
import io.namedlocks.store.WriteReply;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Sends writes, each in the quickest way that has worked lately. Sets take their row locks out of key order, so after one
 * has had to wait, edits are made one by one for a while. Those wait briefly for rows that another has locked. Once that has
 * not been enough, they do not wait at all for a while, so that a key that stays locked does not hold up the others each time.
 */
final class Writes {
    /** The writer of a sweep's evictions, which needs no lease. */
    static final String SWEEPER = "";

    private static final long A_WHILE = Duration.ofSeconds(1).toNanos();

    private final Dialect dialect;
    private final String namespace;

    /** The hashes of some keys that last had a queue or another node's entry, for which a set would miss. Only a hint. */
    private final int[] contended = new int[256];

    private volatile long setsFrom = System.nanoTime();
    private volatile long patientFrom = setsFrom;

    Writes(Dialect dialect, String namespace) {
        this.dialect = dialect;
        this.namespace = namespace;
    }

    WriteReply send(Connection connection, String node, long number, List<Edit> edits) throws SQLException {
        boolean inSets = System.nanoTime() - setsFrom >= 0;
        WriteText write = WriteText.of(node, edits, key -> inSets && contended[slot(key)] != key.hashCode());
        WriteReply reply = send(connection, node, number, write);
        for (WriteReply.Result result : reply.results()) {
            String key = result.record().key();
            List<Entry> entries = result.record().entries();
            if (entries.size() > 1
                    || (entries.size() == 1 && !entries.get(0).node().equals(node))) {
                contended[slot(key)] = key.hashCode();
            } else if (contended[slot(key)] == key.hashCode()) {
                contended[slot(key)] = 0;
            }
        }
        return reply;
    }

    private int slot(String key) {
        return Math.floorMod(key.hashCode(), contended.length);
    }

    WriteReply send(Connection connection, String node, long number, WriteText write) throws SQLException {
        boolean patient = System.nanoTime() - patientFrom >= 0;
        String answer;
        try {
            answer = Statements.value(
                    connection, dialect.sql().get("write"), write.arguments(namespace, node, number, patient));
        } catch (SQLException e) {
            if (Statements.isContention(e)) {
                backOff(write, patient);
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
        } else if (metBusyKey(reply)) {
            backOff(write, patient);
        }
        return reply;
    }

    private void backOff(WriteText write, boolean patient) {
        long until = System.nanoTime() + A_WHILE;
        setsFrom = until;
        if (patient && !write.hasSets()) {
            patientFrom = until;
        }
    }

    static boolean metBusyKey(WriteReply reply) {
        for (WriteReply.Result result : reply.results()) {
            if (result.outcome() == WriteReply.Outcome.BUSY) {
                return true;
            }
        }
        return false;
    }
}
