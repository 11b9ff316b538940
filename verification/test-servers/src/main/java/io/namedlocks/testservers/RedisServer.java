package io.namedlocks.testservers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Redis server, by default without persistence. A store can't tell a server that has just started from one that has
 * restarted, so a namespace's first locks wait until the server is older than the lease.
 */
public final class RedisServer extends ServerProcess {
    private static @Nullable RedisServer shared;

    private final List<String> options;
    private final Path settings = directory().resolve("redis.conf");

    RedisServer(List<String> settingLines, List<String> options) {
        super("redis");
        this.options = options;
        Unchecked.run(() -> Files.write(settings, settingLines));
    }

    /** The server that this JVM's tests share. Do not stop, flush or close it. */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            shared = started();
        }
        return shared;
    }

    /** Starts a server of the caller's own, with options such as {@code "--requirepass", "secret"}. */
    public static RedisServer started(String... options) {
        RedisServer server = new RedisServer(
                List.of("save \"\"", "repl-diskless-sync-delay 0", "shutdown-timeout 0"), List.of(options));
        server.start();
        return server;
    }

    /**
     * Starts a replica that reaches this server through a port, its own or a proxy's, and waits until it is in step. It is
     * a replica again after a restart. Closing it removes it.
     */
    public RedisServer startReplica(int through) {
        RedisServer replica = started(options.toArray(String[]::new));
        replica.cli("REPLICAOF", host(), String.valueOf(through));
        replica.cli("CONFIG", "REWRITE");
        awaitReplica(replica);
        return replica;
    }

    /** Makes this replica a primary. The old primary is not told, and runs on. */
    public void promote() {
        cli("REPLICAOF", "NO", "ONE");
        cli("CONFIG", "REWRITE");
    }

    /** Waits until a replica, such as one that has been restarted, is in step with this server. */
    public void awaitReplica(RedisServer replica) {
        Waiting.until(
                "the replica is in step",
                () -> replica.info("master_link_status").equals("up")
                        && cli("INFO", "replication")
                                .matches("(?s).*port=" + replica.port() + ",state=online,offset=\\d+,lag=[01]\\b.*"));
    }

    /** The address, such as {@code redis://127.0.0.1:12345}. */
    public String uri() {
        return "redis://" + host() + ":" + port();
    }

    /** Runs a command with redis-cli as the default user, and returns what it prints. */
    public String cli(String... command) {
        List<String> line =
                new ArrayList<>(List.of(Programs.find("redis-cli").toString(), "-h", host(), "-p", "" + port()));
        int password = options.indexOf("--requirepass");
        if (password >= 0) {
            line.addAll(List.of("--no-auth-warning", "-a", options.get(password + 1)));
        }
        line.addAll(List.of(command));
        return Programs.run(line).strip();
    }

    /** One field of {@code INFO}, or the empty string. */
    public String info(String field) {
        Matcher line = Pattern.compile("(?m)^" + Pattern.quote(field) + ":(.*)").matcher(cli("INFO", "everything"));
        return line.find() ? line.group(1).strip() : "";
    }

    @Override
    protected List<String> command() {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("redis-server").toString(),
                settings.toString(),
                "--bind",
                host(),
                "--port",
                "" + port()));
        command.addAll(options);
        return command;
    }

    @Override
    protected boolean isReady() {
        return cli("PING").equals("PONG");
    }
}
