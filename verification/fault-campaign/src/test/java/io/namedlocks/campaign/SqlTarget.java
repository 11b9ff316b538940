package io.namedlocks.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL or MariaDB, with durable commits. */
class SqlTarget implements Target {
    volatile SqlServer server;
    final String database;
    private final String stopSignal;
    private Connection bystander;

    SqlTarget(SqlServer server, String stopSignal) {
        this.server = server;
        this.database = server.createDatabase();
        this.stopSignal = stopSignal;
        if (server instanceof PostgresServer) {
            // An orderly stop waits for every log-in, also for one that a black hole has swallowed.
            server.execute(database, "ALTER SYSTEM SET authentication_timeout = '3s'", "SELECT pg_reload_conf()");
        }
    }

    @Override
    public List<Integer> ports() {
        return List.of(server.port());
    }

    @Override
    public String address(List<Integer> through) {
        return server.jdbcUrl(database, through.get(0)) + "?user=" + server.user();
    }

    @Override
    public List<Fault> faults() {
        return List.of(
                Target.outage("crash store", Cost.PAUSE, server::crash, server::start),
                Target.freeze(server),
                Target.outage("restart store", Cost.PAUSE, () -> server.stop(stopSignal), server::start));
    }

    @Override
    public void keepTransactionOpen() {
        try {
            if (bystander == null || !bystander.isValid(1)) {
                bystander = server.connect(database);
                bystander.setAutoCommit(false);
                bystander.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                try (Statement statement = bystander.createStatement()) {
                    statement.execute("SELECT count(*) FROM named_locks_records");
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public List<String> leftovers() {
        Stream<String> records =
                column("SELECT record_key FROM named_locks_records WHERE namespace = '" + Stores.NAMESPACE + "'")
                        .stream()
                        .filter(key -> !key.startsWith("r:"));
        Stream<String> nodes = Stream.of("leases", "writers", "notes")
                .flatMap(table -> column("SELECT node FROM named_locks_" + table + " WHERE namespace <> ''").stream()
                        .map(node -> table + " " + node));
        return Stream.concat(records, nodes).toList();
    }

    @Override
    public int connections() {
        return column(
                        server instanceof PostgresServer
                                ? "SELECT usename FROM pg_stat_activity WHERE backend_type = 'client backend'"
                                : "SELECT user FROM information_schema.processlist")
                .size();
    }

    List<String> column(String query) {
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(new String(rows.getBytes(1), UTF_8));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
