package io.namedlocks.applications;

import io.namedlocks.testservers.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * A local Maven repository in which {@code io/namedlocks} starts empty and stays private. All other groups are links into the
 * user's own repository, so nothing is downloaded twice.
 */
final class ScratchRepository {
    private static final Path USERS = Path.of(System.getProperty("maven.repository"));

    private final Path root;

    ScratchRepository(Path root) throws IOException {
        this.root = root;
        Files.createDirectories(ours());
        for (Path group : groupsIn(USERS)) {
            Files.createSymbolicLink(root.resolve(group), USERS.resolve(group));
        }
    }

    Path ours() {
        return root.resolve("io/namedlocks");
    }

    /** Runs Maven on a POM. A failure has its output. */
    void maven(Path pom, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "MAVEN_OPTS=" + System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1",
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--no-transfer-progress",
                "-Dmaven.repo.local=" + root,
                "--file=" + pom));
        command.addAll(List.of(arguments));
        Programs.run(command);
        for (Path group : groupsIn(root)) {
            if (!Files.isSymbolicLink(root.resolve(group))) {
                FileSystemUtils.copyRecursively(root.resolve(group), USERS.resolve(group));
            }
        }
    }

    /** The directories that hold all of a repository but our group. */
    private static List<Path> groupsIn(Path repository) throws IOException {
        try (Stream<Path> top = Files.list(repository);
                Stream<Path> io = Files.list(repository.resolve("io"))) {
            return Stream.concat(top, io)
                    .filter(Files::isDirectory)
                    .map(repository::relativize)
                    .filter(group -> !group.equals(Path.of("io")) && !group.equals(Path.of("io/namedlocks")))
                    .toList();
        }
    }
}
