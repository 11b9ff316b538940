package io.namedlocks.testservers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MariaDB server with durable commits; or a MySQL server, if {@code mysqld} comes first on the PATH. */
public final class MariaDbServer extends SqlServer {
    private static final boolean MYSQL = Programs.find("mariadbd").endsWith("mysqld");

    private static @Nullable MariaDbServer shared;

    private final List<String> options;

    private MariaDbServer(List<String> options) {
        super("mariadb", MYSQL ? "mysql" : "mariadb", "root", "mysql");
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
                MYSQL
                        ? server.withFiles("mariadbd", "--initialize-insecure")
                        : server.withFiles(
                                "mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"));
        server.start();
        return server;
    }

    /** Starts a server of the caller's own that keeps a binary log, and so can have replicas. */
    public static MariaDbServer startedWithBinaryLog() {
        return started("--log-bin=binlog", "--binlog-format=ROW");
    }

    /** On MariaDB the replica starts from a dump, so that it need not replay a long history. It can have replicas of its own. */
    @Override
    public MariaDbServer startReplica() {
        MariaDbServer replica = started("--log-bin=binlog", "--binlog-format=ROW", "--log-slave-updates");
        replica.execute(
                "mysql",
                "SET GLOBAL read_only = ON",
                String.format(
                        "CHANGE %1$s TO %2$s_HOST = '%3$s', %2$s_PORT = %4$d, %2$s_USER = 'root'",
                        MYSQL ? "REPLICATION SOURCE" : "MASTER", MYSQL ? "SOURCE" : "MASTER", host(), port()));
        if (!MYSQL) {
            Path dump = replica.directory().resolve("dump.sql");
            runClient(
                    "mariadb-dump",
                    "--all-databases",
                    "--ignore-database=mysql",
                    "--routines",
                    "--single-transaction",
                    "--master-data",
                    "--result-file=" + dump);
            replica.runClient("mariadb", "--execute=source " + dump);
        }
        replica.execute("mysql", "START REPLICA");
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

    private void runClient(String program, String... options) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find(program).toString(), "--no-defaults", "-h" + host(), "-P" + port(), "-u" + user()));
        command.addAll(List.of(options));
        Programs.run(command);
    }

    private List<String> withFiles(String program, String... options) {
        List<String> command = Unprivileged.command(
                program,
                List.of(
                        "--no-defaults",
                        "--datadir=" + directory().resolve("data"),
                        "--tmpdir=" + directory(),
                        MYSQL ? "--mysqlx=OFF" : "--skip-name-resolve",
                        MYSQL ? "--secure-file-priv=NULL" : "--innodb-log-file-size=32M"));
        command.addAll(List.of(options));
        return command;
    }
}
