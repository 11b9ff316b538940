package io.namedlocks.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** A child JVM that a test talks to in lines, and can kill or freeze. Its errors are part of its output. */
public final class JavaProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Process process;
    private final Thread reader = new Thread(this::read, "java-process-output");
    private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
    private final Queue<String> output = new ConcurrentLinkedQueue<>();

    private JavaProcess(Process process) {
        this.process = process;
        reader.setDaemon(true);
        reader.start();
        AtExit.close(this);
    }

    /** Prepares to run a main class on this JVM's class path. */
    public static Builder main(Class<?> mainClass) {
        return main(mainClass.getName(), System.getProperty("java.class.path"));
    }

    /** Prepares to run a main class on a class path. */
    public static Builder main(String mainClass, String classPath) {
        return new Builder(List.of("-cp", classPath, mainClass));
    }

    /** Prepares to run an executable jar. */
    public static Builder jar(Path jar) {
        return new Builder(List.of("-jar", jar.toString()));
    }

    /** Writes a line to the process's input. */
    public void send(String line) {
        Unchecked.run(() -> {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        });
    }

    /** Passes over unread lines up to one that starts with {@code prefix}, and returns the rest of that line. */
    public String awaitLine(String prefix) {
        return awaitLine(line -> line.startsWith(prefix), PATIENCE).substring(prefix.length());
    }

    /** Passes over unread lines up to one that matches, and returns it. Fails, with the output, if none comes. */
    public String awaitLine(Predicate<String> wanted, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        return Unchecked.get(() -> {
            while (true) {
                Optional<String> line = unread.poll(deadline - System.nanoTime(), NANOSECONDS);
                if (line == null) {
                    throw failure("did not print the awaited line within " + limit);
                } else if (line.isEmpty()) {
                    unread.add(line);
                    throw failure("ended before it printed the awaited line");
                } else if (wanted.test(line.get())) {
                    return line.get();
                }
            }
        });
    }

    /** Waits for the process to end, and returns its exit code. */
    public int awaitExit() {
        return Unchecked.get(() -> {
            if (!process.waitFor(PATIENCE.toNanos(), NANOSECONDS)) {
                throw failure("did not end within " + PATIENCE);
            }
            reader.join(PATIENCE.toMillis());
            return process.exitValue();
        });
    }

    /** All that the process has printed so far. */
    public String output() {
        return String.join("\n", output);
    }

    /** The id of the process. */
    public long pid() {
        return process.pid();
    }

    /** Whether the process is there, frozen or not. */
    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGTERM, which starts an orderly shutdown, and does not wait. */
    public void terminate() {
        process.toHandle().destroy();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        ProcessTree.kill(process);
    }

    /** Sends SIGSTOP. */
    public void freeze() {
        ProcessTree.freeze(process);
    }

    /** Sends SIGCONT. */
    public void thaw() {
        ProcessTree.thaw(process);
    }

    /** Kills the process. */
    @Override
    public void close() {
        kill();
        AtExit.forget(this);
    }

    private void read() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line; (line = lines.readLine()) != null; ) {
                output.add(line);
                unread.add(Optional.of(line));
            }
        } catch (IOException e) {
            output.add(e.toString());
        }
        unread.add(Optional.empty());
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException("The process " + what + ". Its output:\n" + output());
    }

    /** How a child JVM is started. By default it is tuned for a quick start. */
    public static final class Builder {
        private final List<String> options =
                new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m"));
        private final List<String> program;
        private final Map<String, String> environment = new HashMap<>();
        private Path java = Jdks.current();

        private Builder(List<String> program) {
            this.program = new ArrayList<>(program);
        }

        /** Uses another {@code java} command, such as {@link Jdks#newer()}. */
        public Builder java(Path command) {
            java = command;
            return this;
        }

        /** Adds options for the JVM. */
        public Builder jvmOptions(String... more) {
            options.addAll(List.of(more));
            return this;
        }

        /** Adds arguments for the program. */
        public Builder args(String... more) {
            program.addAll(List.of(more));
            return this;
        }

        /** Sets an environment variable. */
        public Builder env(String name, String value) {
            environment.put(name, value);
            return this;
        }

        /** Starts the process. */
        public JavaProcess start() {
            ProcessBuilder builder = new ProcessBuilder(java.toString()).redirectErrorStream(true);
            builder.command().addAll(options);
            builder.command().addAll(program);
            builder.environment().putAll(environment);
            return new JavaProcess(Unchecked.get(builder::start));
        }
    }
}
