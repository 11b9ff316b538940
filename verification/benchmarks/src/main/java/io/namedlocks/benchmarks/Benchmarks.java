package io.namedlocks.benchmarks;

import io.namedlocks.testservers.MariaDbServer;
import io.namedlocks.testservers.PostgresServer;
import io.namedlocks.testservers.RedisServer;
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
        suites.put("redis", () -> {
            StoreSuite.warmLibraries(RedisContenders.all().get(0), redis());
            stores.run("Redis", RedisContenders.all(), Load.ALL, client -> redis());
        });
        suites.put(
                "postgres",
                () -> stores.run(
                        "PostgreSQL",
                        new SqlContenders(PostgresServer.shared()).all(),
                        Load.ALL,
                        client -> PostgresServer.shared().port()));
        suites.put(
                "mariadb",
                () -> stores.run(
                        "MariaDB",
                        new SqlContenders(MariaDbServer.shared()).all(),
                        Load.BASIC,
                        client -> MariaDbServer.shared().port()));
        suites.put("distance", () -> {
            atDistance(stores, "Redis", RedisContenders.all(), redis());
            atDistance(
                    stores,
                    "PostgreSQL",
                    new SqlContenders(PostgresServer.shared()).all(),
                    PostgresServer.shared().port());
        });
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

    private static void atDistance(StoreSuite stores, String server, List<Contender> contenders, int port)
            throws InterruptedException {
        try (TcpProxy near = TcpProxy.to(port);
                TcpProxy far = TcpProxy.to(port)) {
            near.latency(Duration.ofMillis(1));
            far.latency(Duration.ofMillis(5));
            stores.run(
                    server + ", 1 ms away; the second client 5 ms",
                    contenders,
                    List.of(Load.ONE, Load.SPREAD, Load.HOT),
                    client -> (client == 1 ? far : near).port());
        }
    }
}
