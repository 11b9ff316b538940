package io.namedlocks.testservers;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MariaDB server with durable commits. */
public final class MariaDbServer extends SqlServer {
    private static @Nullable MariaDbServer shared;

    private final List<String> options;

    private MariaDbServer(List<String> options) {
        super("mariadb", "mariadb", "root", "mysql");
        this.options = options;
    }

    /** The server that this JVM's tests share. Do not stop or close it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = started();
        }
        return shared;
    }

    /** Starts a server of the caller's own, with options such as {@code "--sql-safe-updates"}. */
    public static MariaDbServer started(String... options) {
        MariaDbServer server = new MariaDbServer(List.of(options));
        Programs.run(
                server.withFiles("mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"));
        server.start();
        return server;
    }

    /** Starts a server of the caller's own that keeps a binary log, and so can have replicas. */
    public static MariaDbServer startedWithBinaryLog() {
        return started("--log-bin=binlog", "--binlog-format=ROW");
    }

    /** The replica replays this server's binary log from its start, and can have replicas of its own. */
    @Override
    public MariaDbServer startReplica() {
        MariaDbServer replica = started("--log-bin=binlog", "--binlog-format=ROW", "--log-slave-updates");
        replica.execute(
                "mysql",
                "SET GLOBAL read_only = ON",
                "CHANGE MASTER TO MASTER_HOST = '" + host() + "', MASTER_PORT = " + port() + ", MASTER_USER = 'root'",
                "START REPLICA");
        awaitReplica(replica);
        return replica;
    }

    @Override
    public void promote() {
        execute("mysql", "STOP REPLICA", "RESET REPLICA ALL", "SET GLOBAL read_only = OFF");
    }

    @Override
    protected List<String> command() {
        List<String> command = withFiles(
                "mariadbd",
                "--bind-address=" + host(),
                "--port=" + port(),
                "--server-id=" + port(),
                "--socket=" + directory().resolve("socket"),
                "--max-connections=300",
                "--character-set-server=utf8mb4");
        command.addAll(options);
        return command;
    }

    private List<String> withFiles(String program, String... options) {
        List<String> command = Unprivileged.command(
                program,
                List.of(
                        "--no-defaults",
                        "--datadir=" + directory().resolve("data"),
                        "--tmpdir=" + directory(),
                        "--skip-name-resolve",
                        "--innodb-log-file-size=32M"));
        command.addAll(List.of(options));
        return command;
    }
}
