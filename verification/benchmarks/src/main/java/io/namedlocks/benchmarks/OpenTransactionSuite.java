package io.namedlocks.benchmarks;

import io.namedlocks.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** One caller on PostgreSQL, while a transaction elsewhere stays open and so keeps dead rows from being removed. */
final class OpenTransactionSuite {
    private static final Duration OPEN = Duration.ofSeconds(Long.getLong("open.seconds", 300));
    private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warm.seconds", 6));
    private static final Duration SAMPLE = Duration.ofSeconds(2);
    private static final Load ONE_NAME = new Load("one name", Load.Kind.EXCLUSIVE, 1, 1, true, Duration.ZERO);
    private static final Load NEW_NAMES = new Load("new names", Load.Kind.EXCLUSIVE, 1, 1, false, Duration.ZERO);

    private OpenTransactionSuite() {}

    static void run(Predicate<String> wanted) throws InterruptedException, SQLException {
        Table table = new Table(
                "PostgreSQL, beside a transaction that stays open",
                "Load",
                "ops/s before",
                "after " + OPEN.toSeconds() + " s",
                "times slower");
        PostgresServer server = PostgresServer.shared();
        for (Load load : List.of(NEW_NAMES, ONE_NAME)) {
            if (!wanted.test(load.name())) {
                continue;
            }
            try (Client client = Clients.ours(new SqlContenders(server).registry(server.port()));
                    Run run = new Run(load, List.of(client));
                    Connection elsewhere = server.connect("postgres");
                    Statement statement = elsewhere.createStatement()) {
                run.sample(WARM_UP);
                double before = run.sample(SAMPLE).perSecond();
                elsewhere.setAutoCommit(false);
                statement.execute("SELECT txid_current()");
                run.sample(OPEN);
                double after = run.sample(SAMPLE).perSecond();
                table.row(load.name(), before, after, before / after);
            }
        }
    }
}
