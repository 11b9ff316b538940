package io.namedlocks.benchmarks;

import io.namedlocks.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * One caller on PostgreSQL, while a transaction elsewhere stays open and so keeps dead rows from being removed. A machine's speed
 * drifts over minutes, so the samples take turns with those of a second server that has no such transaction.
 */
final class OpenTransactionSuite {
    private static final Duration OPEN = Duration.ofSeconds(Long.getLong("open.seconds", 300));
    private static final Duration SAMPLE = Duration.ofSeconds(2);
    private static final Load ONE_NAME = new Load("one name", Load.Kind.EXCLUSIVE, 1, 1, true, Duration.ZERO);
    private static final Load NEW_NAMES = new Load("new names", Load.Kind.EXCLUSIVE, 1, 1, false, Duration.ZERO);

    private OpenTransactionSuite() {}

    static void run(Predicate<String> wanted) throws InterruptedException, SQLException {
        Table table = new Table(
                "PostgreSQL, beside a transaction that stays open",
                "Load",
                "ops/s without one",
                "after " + OPEN.toSeconds() + " s",
                "times slower");
        PostgresServer server = PostgresServer.shared();
        for (Load load : List.of(NEW_NAMES, ONE_NAME)) {
            if (!wanted.test(load.name())) {
                continue;
            }
            try (PostgresServer other = PostgresServer.started();
                    Client control = connect(other);
                    Client client = connect(server);
                    Connection elsewhere = server.connect("postgres");
                    Statement statement = elsewhere.createStatement()) {
                rate(load, control, StoreSuite.FIRST_WARM_UP);
                elsewhere.setAutoCommit(false);
                statement.execute("SELECT txid_current()");
                rate(load, client, OPEN);
                double[] without = new double[StoreSuite.ROUNDS];
                double[] beside = new double[StoreSuite.ROUNDS];
                for (int round = 0; round < StoreSuite.ROUNDS; round++) {
                    without[round] = rate(load, control, SAMPLE);
                    beside[round] = rate(load, client, SAMPLE);
                }
                table.row(load.name(), median(without), median(beside), median(without) / median(beside));
            }
        }
    }

    private static Client connect(PostgresServer server) {
        return Clients.ours(new SqlContenders(server).registry(server.port()));
    }

    private static double rate(Load load, Client client, Duration length) throws InterruptedException {
        try (Run run = new Run(load, List.of(client), "order")) {
            return run.sample(length).perSecond();
        }
    }

    private static double median(double[] rates) {
        return Arrays.stream(rates).sorted().toArray()[rates.length / 2];
    }
}
