package io.namedlocks.campaign;

import io.namedlocks.Leadership;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.testservers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the fixtures with the present code. Those of a released format are never written again. */
final class FixtureWriter {
    private FixtureWriter() {}

    public static void main(String[] args) throws IOException {
        Files.createDirectories(Fixture.REDIS.file().getParent());
        Files.writeString(Fixture.REDIS.file(), redis());
        Files.writeString(Fixture.POSTGRESQL.file(), postgresql());
        Files.writeString(Fixture.MARIADB.file(), mariadb());
        System.exit(0);
    }

    private static String redis() {
        RedisServer server = RedisServer.started();
        fill(server.uri(), () -> server.cli("HSET", RedisTarget.STATE, "counter", "" + Fixture.COUNTER));
        StringBuilder dump = new StringBuilder();
        // No text in the fixture has a tab or a line break.
        dump.append("HSET\t" + RedisTarget.STATE + "\t")
                .append(server.cli("HGETALL", RedisTarget.STATE).replace('\n', '\t'))
                .append('\n');
        for (String key : List.of("index", "leases", "expiries")) {
            String name = RedisTarget.STATE.replace("state", key);
            List<String> pairs =
                    server.cli("ZRANGE", name, "0", "-1", "WITHSCORES").lines().toList();
            for (int i = 0; i < pairs.size(); i += 2) {
                dump.append(String.join("\t", "ZADD", name, pairs.get(i + 1), pairs.get(i)))
                        .append('\n');
            }
        }
        return dump.toString();
    }

    private static String postgresql() {
        SqlTarget target = new SqlTarget(Fixture.POSTGRESQL.server(), "INT");
        fill(
                target.address(),
                () -> target.server.execute(
                        target.database, "SELECT setval('named_locks_stamps', " + Fixture.COUNTER + ")"));
        // As after a crash, so that the leases end whatever the clock says.
        return tidy(
                Fixture.POSTGRESQL.client("pg_dump", target, "--inserts", "--no-owner", "--no-unlogged-table-data"));
    }

    private static String mariadb() {
        SqlTarget target = new SqlTarget(Fixture.MARIADB.server(), "TERM");
        fill(
                target.address(),
                () -> target.server.execute(
                        target.database,
                        "INSERT INTO named_locks_stamps VALUES (" + Fixture.COUNTER + ")",
                        "DELETE FROM named_locks_stamps"));
        return tidy(Fixture.MARIADB.client("mariadb-dump", target, "--routines", "--compact", "--hex-blob"));
    }

    /** Drops comments, and the lines that only the newest clients know. */
    private static String tidy(String dump) {
        return dump.lines()
                .filter(line -> !line.matches("\\s*|\\s*--.*|\\\\(un)?restrict .*|/\\*M?!999999.*"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    /** Leaves a node running with its locks, so that the dump is that of a store in use. */
    private static void fill(String address, Runnable raiseCounter) {
        NamedLockRegistry locks = Stores.registry(address)
                .nodeName("old-node")
                .timeout(Duration.ofMinutes(10))
                .build();
        locks.request("first").acquire().close();
        raiseCounter.run();
        LockUser alice = LockUser.of("alice");
        locks.documents()
                .lock(
                        "contract:7",
                        alice,
                        DocumentLockOptions.defaults().holders(LockHolder.user("zoë"), LockHolder.group("editors")));
        locks.documents()
                .lock("contract:8", alice, DocumentLockOptions.defaults().expiresAfter(Duration.ofDays(36_500)));
        var unusedRound = Fixture.round(locks).callIfDue(lock -> true);
        locks.request("draft:42").owner("writer").acquire().detach();
        var unusedWaiter = locks.request("draft:42").shared().owner("reader").acquireAsync();
        Leadership leadership = locks.elect("chief");
        if (!Await.within(
                Duration.ofMinutes(1),
                () -> leadership.isLeader() && locks.query().pending().size() == 1)) {
            throw new IllegalStateException("The fixture's locks were not taken");
        }
    }
}
