package io.namedlocks.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds and runs the programs that the tests need. */
public final class Programs {
    private static final Map<String, String> STAND_INS = Map.of(
            "redis-server", "valkey-server", "redis-cli", "valkey-cli", "mariadbd", "mysqld", "mariadb", "mysql");

    private Programs() {}

    /**
     * Looks on the PATH, then where Debian puts servers. A stand-in, such as Valkey for Redis, is taken if it comes first. A
     * missing program is a failure, never a skipped test.
     */
    public static Path find(String name) {
        Stream<Path> usual = Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)),
                        Stream.of("/usr/sbin", "/usr/local/sbin"))
                .map(Path::of);
        Stream<Path> postgres =
                children(Path.of("/usr/lib/postgresql")).stream().map(version -> version.resolve("bin"));
        return Stream.concat(usual, postgres)
                .flatMap(directory ->
                        Stream.of(name, STAND_INS.getOrDefault(name, name)).map(directory::resolve))
                .map(Path::toAbsolutePath)
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "The tests need the program '" + name + "'. Run scripts/install-test-tools to install it."));
    }

    /** Runs a command to its end and returns its output. An exit code other than 0 is a failure. */
    public static String run(List<String> command) {
        return Unchecked.get(() -> {
            Process process = new ProcessBuilder(command)
                    .directory(new File("/"))
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IOException(command + " ended with " + process.exitValue() + ":\n" + output);
            }
            return output;
        });
    }

    /** What a directory holds, last name first; nothing if there is no such directory. */
    static List<Path> children(Path directory) {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        return Unchecked.get(() -> {
            try (Stream<Path> files = Files.list(directory)) {
                return files.sorted(Comparator.reverseOrder()).toList();
            }
        });
    }
}
