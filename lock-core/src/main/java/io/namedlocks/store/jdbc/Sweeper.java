package io.namedlocks.store.jdbc;

import io.namedlocks.store.Entry;
import io.namedlocks.store.StoreRecord;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Removes expired entries and those of dead nodes, a bounded step at a time.
 *
 * <p>Records have no index by node, which every write would pay for. Instead a death starts one pass over the namespace.
 * One is enough: the database names a node only once it can't finish a write, and an entry that another puts for it later
 * leaves a note that has it named again.
 */
final class Sweeper {
    private static final int EVICTED_A_STEP = 200;
    private static final int SEARCHED_A_STEP = 10_000;

    /** The most that the database names at once. */
    private static final int NODES_A_PASS = 32;

    /**
     * A pass that is under way.
     *
     * @param dead when each node was revoked
     * @param from the least key not yet searched
     * @param complete whether no key has been busy so far
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record Pass(Map<String, Long> dead, byte[] from, boolean complete) {}

    private final Dialect dialect;
    private final SqlText sql;
    private final String namespace;
    private final Writes writes;
    private volatile @Nullable Pass pass;

    Sweeper(Dialect dialect, String namespace) {
        this.dialect = dialect;
        this.sql = dialect.sql();
        this.namespace = namespace;
        this.writes = new Writes(dialect, namespace);
    }

    /** Returns whether there is more to remove right now. */
    boolean step(Connection connection) throws SQLException {
        String[] reply =
                Statements.value(connection, sql.get("revoke"), namespace).split("/", -1);
        if (reply[0].equals("PAUSED")) {
            pass = null;
            dialect.prepare(connection);
            return false;
        }
        Map<String, Long> dead = new HashMap<>();
        for (int i = 1; i < reply.length; i++) {
            String[] nodeAndTime = reply[i].split(" ", 2);
            dead.put(nodeAndTime[0], Long.parseLong(nodeAndTime[1]));
        }
        Pass current = pass;
        if (current == null || current.dead().keySet().stream().noneMatch(dead::containsKey)) {
            current = new Pass(dead, new byte[0], true);
        }
        pass = null;
        boolean more = !dead.isEmpty() && advance(connection, current, dead);
        return evictExpired(connection, Long.parseLong(reply[0])) || more;
    }

    private boolean advance(Connection connection, Pass current, Map<String, Long> deadNow) throws SQLException {
        byte[] last = Reads.end("");
        byte[] to = Statements.query(
                connection,
                sql.get("key-ahead"),
                rows -> rows.next() ? rows.getBytes(1) : last,
                namespace,
                current.from(),
                SEARCHED_A_STEP);
        List<StoreRecord> found = search(connection, current, to);
        if (found.stream().filter(record -> record.entries().size() == 1).count() > EVICTED_A_STEP / 2) {
            // A record with nobody else in it needs neither a new version nor a wake-up, so all such go in one
            // statement.
            Statements.update(connection, forDead("delete-lone", current), arguments(current, to, SEARCHED_A_STEP));
            found = search(connection, current, to);
        }
        boolean complete =
                evict(connection, found, entry -> current.dead().containsKey(entry.node())) && current.complete();
        if (found.size() == EVICTED_A_STEP) {
            pass = new Pass(
                    current.dead(),
                    Reads.successor(found.get(EVICTED_A_STEP - 1).key()),
                    complete);
        } else if (!Arrays.equals(to, last)) {
            pass = new Pass(current.dead(), to, complete);
        } else {
            if (complete) {
                forget(connection, current.dead());
            }
            // Others may have died during the pass, or not have fitted in it.
            return complete && (!current.dead().equals(deadNow) || deadNow.size() >= NODES_A_PASS);
        }
        return true;
    }

    private List<StoreRecord> search(Connection connection, Pass current, byte[] to) throws SQLException {
        return Statements.query(
                        connection,
                        forDead("containing", current),
                        Reads::records,
                        arguments(current, to, EVICTED_A_STEP))
                .records();
    }

    /** A statement on the records in a range of keys that have an entry of a dead node. */
    private String forDead(String statement, Pass current) {
        return sql.get(
                statement,
                Statements.repeat(sql.get("contains"), " OR ", current.dead().size()));
    }

    private Object[] arguments(Pass current, byte[] to, int limit) {
        List<Object> arguments = new ArrayList<>(List.of(namespace, current.from(), to));
        current.dead().keySet().forEach(node -> arguments.add(RecordText.markOf(node)));
        arguments.add(limit);
        return arguments.toArray();
    }

    private void forget(Connection connection, Map<String, Long> dead) throws SQLException {
        for (Map.Entry<String, Long> node : dead.entrySet()) {
            Statements.update(connection, sql.get("forget-node"), namespace, node.getKey(), node.getValue());
        }
    }

    private boolean evictExpired(Connection connection, long now) throws SQLException {
        List<StoreRecord> found = Statements.query(
                        connection, sql.get("expired"), Reads::records, namespace, now, EVICTED_A_STEP)
                .records();
        return evict(connection, found, entry -> entry.hasExpired(now))
                && found.size() == EVICTED_A_STEP
                && found.stream().anyMatch(StoreRecord::readable);
    }

    /** Returns false if a key was busy. */
    private boolean evict(Connection connection, List<StoreRecord> records, Predicate<Entry> due) throws SQLException {
        WriteText write = new WriteText();
        for (StoreRecord record : records) {
            List<Entry> entries = record.entries().stream().filter(due).toList();
            if (!entries.isEmpty()) {
                write.addEviction(record.key(), entries);
            }
        }
        return write.isEmpty() || !Writes.metBusyKey(writes.send(connection, Writes.SWEEPER, 0, write));
    }
}
