package io.namedlocks.benchmarks;

import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
import io.namedlocks.testservers.SqlServer;
import io.namedlocks.testservers.TcpProxy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Runs the suites named by {@code scripts/benchmark}. */
public final class Benchmarks {
    private Benchmarks() {}

    private interface Suite {
        void run() throws Exception;
    }

    /** Takes a suite's name and a pattern for its rows, both optional. */
    public static void main(String[] args) throws Exception {
        String pattern = args.length > 1 ? args[1] : "";
        Predicate<String> wanted = Pattern.compile(pattern).asPredicate();
        StoreSuite stores = new StoreSuite(wanted);
        Map<String, Suite> suites = new LinkedHashMap<>();
        suites.put("process", () -> ProcessSuite.run(pattern));
        suites.put("redis", () -> stores.run("Redis", RedisContenders.all(), Load.ALL, redis()));
        suites.put("postgres", () -> onSql(stores, "PostgreSQL", PostgresServer.shared()));
        suites.put("mariadb", () -> onSql(stores, "MariaDB", MariaDbServer.shared()));
        suites.put("far-redis", () -> atDistance(stores, "Redis", RedisContenders.all(), redis()));
        suites.put(
                "far-postgres",
                () -> atDistance(
                        stores,
                        "PostgreSQL",
                        new SqlContenders(PostgresServer.shared()).all(),
                        PostgresServer.shared().port()));
        suites.put("slow-disk", () -> onSlowDisk(stores));
        suites.put("open-transaction", () -> OpenTransactionSuite.run(wanted));
        suites.put("growth", () -> GrowthSuite.run(wanted));
        suites.put("features", () -> FeatureSuite.run(wanted));
        String name = args.length > 0 ? args[0] : "all";
        if (name.equals("chart")) {
            Chart.draw();
            return;
        }
        if (!name.equals("all") && !suites.containsKey(name)) {
            throw new IllegalArgumentException(
                    "There is no suite '" + name + "'. Choose all or one of " + suites.keySet());
        }
        int status = 0;
        try {
            for (Suite suite : name.equals("all") ? suites.values() : List.of(suites.get(name))) {
                suite.run();
            }
        } catch (Exception e) {
            System.getLogger(Benchmarks.class.getName()).log(System.Logger.Level.ERROR, "A suite failed", e);
            status = 1;
        }
        System.exit(status); // Some peers leave threads behind.
    }

    private static int redis() {
        return RedisServer.shared().port();
    }

    private static void onSql(StoreSuite stores, String title, SqlServer server) throws InterruptedException {
        stores.run(title, new SqlContenders(server).all(), Load.ALL, server.port());
    }

    /** PostgreSQL's own delay before each flush stands in for a cloud disk. */
    private static void onSlowDisk(StoreSuite stores) throws InterruptedException {
        try (PostgresServer server = PostgresServer.started()) {
            server.execute(
                    "postgres",
                    "ALTER SYSTEM SET commit_delay = 1000",
                    "ALTER SYSTEM SET commit_siblings = 0",
                    "SELECT pg_reload_conf()");
            stores.run(
                    "PostgreSQL, with a flush of 1 ms",
                    new SqlContenders(server).all(),
                    List.of(Load.ONE, Load.SPREAD, Load.HOT),
                    server.port());
        }
    }

    private static void atDistance(StoreSuite stores, String server, List<Contender> contenders, int port)
            throws InterruptedException {
        try (TcpProxy far = TcpProxy.to(port)) {
            far.latency(Duration.ofMillis(1));
            stores.run(server + ", 1 ms away", contenders, Load.AT_DISTANCE, far.port());
        }
    }
}
