package io.namedlocks.testservers;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MariaDB server with durable commits. */
public final class MariaDbServer extends SqlServer {
    private static @Nullable MariaDbServer shared;

    private MariaDbServer() {
        super("mariadb", "mariadb", "root", "mysql");
    }

    /** The server that this JVM's tests share. Do not stop or close it. */
    public static synchronized MariaDbServer shared() {
        if (shared == null) {
            shared = started();
        }
        return shared;
    }

    /** Starts a server of the caller's own. */
    public static MariaDbServer started() {
        MariaDbServer server = new MariaDbServer();
        Programs.run(
                server.withFiles("mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"));
        server.start();
        return server;
    }

    @Override
    protected List<String> command() {
        return withFiles(
                "mariadbd",
                "--bind-address=" + host(),
                "--port=" + port(),
                "--socket=" + directory().resolve("socket"),
                "--max-connections=300",
                "--character-set-server=utf8mb4");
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
