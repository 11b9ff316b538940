package io.namedlocks.testservers;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server with durable commits, which trusts every user. */
public final class PostgresServer extends SqlServer {
    private static @Nullable PostgresServer shared;

    private PostgresServer() {
        super("postgres", "postgresql", "postgres", "postgres");
    }

    /** The server that this JVM's tests share. Do not stop or close it. */
    public static synchronized PostgresServer shared() {
        if (shared == null) {
            shared = started();
        }
        return shared;
    }

    /** Starts a server of the caller's own. */
    public static PostgresServer started() {
        PostgresServer server = new PostgresServer();
        return server.startFrom("initdb", "--auth=trust", "--encoding=UTF8", "--no-locale");
    }

    @Override
    public PostgresServer startReplica() {
        return new PostgresServer()
                .startFrom("pg_basebackup", "-h" + host(), "-p" + port(), "--write-recovery-conf", "--checkpoint=fast");
    }

    @Override
    public void promote() {
        execute("postgres", "SELECT pg_promote()");
    }

    /** Does what {@code pg_ctl stop -m immediate} does. */
    @Override
    public void crash() {
        stop("QUIT");
    }

    /** A killed server would leave its System V memory segment behind. */
    @Override
    public synchronized void close() {
        if (isRunning()) {
            thaw();
            crash();
        }
        super.close();
    }

    @Override
    protected List<String> command() {
        return Unprivileged.command(
                "postgres",
                List.of(
                        "-D" + data(),
                        "-h" + host(),
                        "-p" + port(),
                        "--unix_socket_directories=",
                        "--max_connections=300",
                        // What a killed server leaves of its dynamic shared memory goes with its directory.
                        "--dynamic_shared_memory_type=mmap",
                        "--shared_buffers=64MB"));
    }

    private PostgresServer startFrom(String program, String... options) {
        List<String> command = Unprivileged.command(program, List.of("-D" + data(), "-U" + user(), "--no-sync"));
        command.addAll(List.of(options));
        Programs.run(command);
        start();
        return this;
    }

    private String data() {
        return directory().resolve("data").toString();
    }
}
