package io.namedlocks.testservers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PgBouncer in transaction mode. A client's next transaction goes to another server connection where there is one. */
public final class PgBouncer extends SqlServer {
    private static @Nullable PgBouncer shared;

    private final PostgresServer postgres;

    private PgBouncer(PostgresServer postgres) {
        super("pgbouncer", "postgresql", postgres.user(), "postgres");
        this.postgres = postgres;
    }

    /** The one before {@link PostgresServer#shared()} that this JVM's tests share. Do not stop or close it. */
    public static synchronized PgBouncer shared() {
        if (shared == null) {
            shared = before(PostgresServer.shared());
        }
        return shared;
    }

    /** Starts one of the caller's own. */
    public static PgBouncer before(PostgresServer postgres) {
        PgBouncer bouncer = new PgBouncer(postgres);
        bouncer.start();
        return bouncer;
    }

    @Override
    protected List<String> command() {
        String settings = String.join(
                "\n",
                "[databases]",
                "* = host=" + postgres.host() + " port=" + postgres.port() + " user=" + user(),
                "[pgbouncer]",
                "listen_addr = " + host(),
                "listen_port = " + port(),
                "unix_socket_dir =",
                "auth_type = any",
                "pool_mode = transaction",
                "server_round_robin = 1",
                "max_client_conn = 500",
                "");
        Path file = Unchecked.get(() -> Files.writeString(directory().resolve("pgbouncer.ini"), settings));
        Unprivileged.own(file);
        return Unprivileged.command("pgbouncer", List.of(file.toString()));
    }
}
