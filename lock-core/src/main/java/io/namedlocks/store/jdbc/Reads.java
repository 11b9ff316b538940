package io.namedlocks.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.store.ReadReply;
import io.namedlocks.store.StoreRecord;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads records. No read locks a row, or waits for one. */
record Reads(SqlText sql, String namespace) {
    private static final int KEYS_A_STATEMENT = 500;

    ReadReply read(Connection connection, List<String> keys) throws SQLException {
        return read(connection, "read", keys);
    }

    List<StoreRecord> peek(Connection connection, List<String> keys) throws SQLException {
        return read(connection, "peek", keys).records();
    }

    private ReadReply read(Connection connection, String statement, List<String> keys) throws SQLException {
        List<String> asked = keys.isEmpty() ? List.of("") : keys;
        Map<String, StoreRecord> found = new HashMap<>();
        long now = 0;
        for (int from = 0; from < asked.size(); from += KEYS_A_STATEMENT) {
            List<String> some = asked.subList(from, Math.min(asked.size(), from + KEYS_A_STATEMENT));
            List<Object> arguments = new ArrayList<>(List.of(namespace));
            some.forEach(key -> arguments.add(key.getBytes(UTF_8)));
            String query = sql.get(statement, Statements.repeat("?", ",", some.size()));
            ReadReply reply = Statements.query(connection, query, Reads::records, arguments.toArray());
            reply.records().forEach(record -> found.put(record.key(), record));
            now = reply.now();
        }
        return new ReadReply(
                now,
                keys.stream()
                        .map(key -> found.getOrDefault(key, StoreRecord.absent(key)))
                        .toList());
    }

    ReadReply scan(Connection connection, String prefix, String after, int limit) throws SQLException {
        byte[] first = prefix.getBytes(UTF_8);
        byte[] from = after.isEmpty() || Arrays.compareUnsigned(successor(after), first) < 0 ? first : successor(after);
        ReadReply page =
                Statements.query(connection, sql.get("scan"), Reads::records, namespace, from, end(prefix), limit);
        // The time comes with the rows.
        return page.records().isEmpty() ? read(connection, List.of()) : page;
    }

    /** The least bytes above a key. */
    static byte[] successor(String key) {
        return (key + "\0").getBytes(UTF_8);
    }

    /** Bytes above every key with this prefix, and below every later one: UTF-8 has no 0xFF. */
    static byte[] end(String prefix) {
        byte[] end = successor(prefix);
        end[end.length - 1] = (byte) 0xFF;
        return end;
    }

    static ReadReply records(ResultSet rows) throws SQLException {
        List<StoreRecord> records = new ArrayList<>();
        long now = 0;
        while (rows.next()) {
            now = rows.getLong(5);
            byte[] bytes = rows.getBytes(1);
            if (bytes != null) {
                String key = new String(bytes, UTF_8);
                records.add(
                        rows.getInt(2) == RecordText.FORMAT
                                ? RecordText.parse(key, rows.getLong(3), Statements.text(rows, 4))
                                : StoreRecord.unreadable(key));
            }
        }
        return new ReadReply(now, records);
    }
}
