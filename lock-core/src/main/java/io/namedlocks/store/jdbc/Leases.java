package io.namedlocks.store.jdbc;

import io.namedlocks.store.Renewal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Joins, renews and leaves, on a connection that nothing else uses. */
record Leases(DedicatedConnection dedicated, Dialect dialect, String namespace, Duration length) {
    CompletableFuture<Duration> join(String node, String channel) {
        return dedicated.submit(connection -> {
            String pause = Statements.value(connection, sql("join"), namespace, node, length.toMillis(), channel);
            return Duration.ofMillis(Long.parseLong(pause));
        });
    }

    CompletableFuture<Renewal> renew(String node) {
        return dedicated
                .submit(connection -> {
                    String[] reply = Statements.value(connection, sql("renew"), namespace, node)
                            .split("/", -1);
                    List<Long> notes = new ArrayList<>();
                    Set<String> alerts = new LinkedHashSet<>();
                    for (int i = 1; i < reply.length; i++) {
                        String[] idAndKey = reply[i].split(" ", 2);
                        notes.add(Long.parseLong(idAndKey[0]));
                        if (!idAndKey[1].equals("-")) {
                            alerts.add(RecordText.unhex(idAndKey[1]));
                        }
                    }
                    if (!notes.isEmpty()) {
                        // Only now, so that an answer that is lost loses no alert. If this fails, they are heard twice.
                        var unused = dedicated.submit(same -> forget(same, notes));
                    }
                    return new Renewal(!reply[0].equals("ENDED"), reply[0].equals("SWEEP"), List.copyOf(alerts));
                })
                .exceptionallyCompose(failure -> failure instanceof Connector.AddressMoved
                        // The new primary's pause may have begun a DNS record's lifetime ago, so the lease can't be
                        // left to run out.
                        ? CompletableFuture.completedFuture(new Renewal(false, false, List.of()))
                        : CompletableFuture.failedFuture(failure));
    }

    CompletableFuture<Void> leave(String node) {
        return dedicated
                .submit(connection -> {
                    Statements.update(connection, sql("leave"), namespace, node);
                    return node;
                })
                .thenAccept(left -> {});
    }

    private List<Long> forget(Connection connection, List<Long> notes) throws SQLException {
        String placeholders = Statements.repeat("?", ",", notes.size());
        Statements.update(connection, dialect.sql().get("forget-notes", placeholders), notes.toArray());
        return notes;
    }

    private String sql(String name) {
        return dialect.sql().get(name);
    }
}
