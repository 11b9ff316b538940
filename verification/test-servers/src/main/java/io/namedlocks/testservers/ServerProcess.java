package io.namedlocks.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server on a loopback port of its own, with a temporary directory and a log. Port and directory outlast a restart. All
 * is cleaned up by {@link #close()}, or else when the JVM ends.
 */
public abstract class ServerProcess implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final String name;
    private final Path directory;
    private final int port = Ports.free();
    private @Nullable Process process;

    /** Makes the directory and picks the port, but starts nothing. */
    protected ServerProcess(String name) {
        this.name = name;
        this.directory = Unchecked.get(() -> Files.createTempDirectory("named-locks-" + name + "-"));
        AtExit.close(this);
    }

    /** The command that runs the server in the foreground, in {@link #directory()}. Asked for at each start. */
    protected abstract List<String> command();

    /** Asks the server once whether it takes requests. An exception means not yet. */
    protected abstract boolean isReady() throws Exception;

    /** The server's address. */
    public final String host() {
        return Ports.HOST;
    }

    /** The server's port. */
    public final int port() {
        return port;
    }

    /** The directory for the server's files. */
    public final Path directory() {
        return directory;
    }

    /** Starts the server unless it is running, and waits until it is ready. */
    public final synchronized void start() {
        if (isRunning()) {
            return;
        }
        process = Unchecked.get(() -> new ProcessBuilder(command())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()))
                .start());
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        Exception refusal = null;
        while (isRunning() && System.nanoTime() - deadline < 0) {
            try {
                if (isReady()) {
                    return;
                }
            } catch (Exception e) {
                refusal = e;
            }
            Unchecked.run(() -> Thread.sleep(20));
        }
        kill();
        throw new IllegalStateException(name + " did not start. Its log:\n" + log(), refusal);
    }

    /** Whether the process is there, frozen or not. */
    public final synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Ends the server and its children with SIGKILL, and waits for that. Its files stay. */
    public final synchronized void kill() {
        if (isRunning()) {
            ProcessTree.kill(process());
        }
    }

    /** Ends the server with a signal such as {@code TERM}, and waits for that. Its files stay. */
    public final synchronized void stop(String signal) {
        ProcessTree.signal(signal, List.of(process().toHandle()));
        Unchecked.run(process()::waitFor);
    }

    /** Kills the server and starts it again. */
    public final synchronized void restart() {
        kill();
        start();
    }

    /** Stops the server and its children with SIGSTOP: sockets stay open, and nothing answers. */
    public final synchronized void freeze() {
        ProcessTree.freeze(process());
    }

    /** Lets a frozen server go on. */
    public final synchronized void thaw() {
        ProcessTree.thaw(process());
    }

    /** The id of the server's process. */
    public final synchronized long pid() {
        return process().pid();
    }

    /** All that the server has printed, over all its starts. */
    public final String log() {
        return Unchecked.get(() -> new String(Files.readAllBytes(logFile()), UTF_8));
    }

    /** Kills the server and deletes its directory. */
    @Override
    public synchronized void close() {
        kill();
        AtExit.forget(this);
        if (Files.exists(directory)) {
            Unchecked.run(() -> {
                try (Stream<Path> files = Files.walk(directory)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            });
        }
    }

    private Process process() {
        return Objects.requireNonNull(process, () -> name + " was never started");
    }

    private Path logFile() {
        return directory.resolve("server.log");
    }
}
