package io.namedlocks.applications;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.springframework.util.FileSystemUtils;

/** A directory outside the checkout, where the artifacts are installed and all the applications are built, once. */
final class Workshop {
    static final Path TEMPLATES = Path.of("src/test/resources");
    static final String VERSION = System.getProperty("named-locks.version");
    private static final FutureTask<Workshop> SHARED = new FutureTask<>(Workshop::new);

    final ScratchRepository repository;
    private final Path root = Files.createTempDirectory("named-locks-applications");

    private Workshop() throws IOException {
        // This deletes links, and not what they point to.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileSystemUtils.deleteRecursively(root.toFile())));
        repository = new ScratchRepository(root.resolve("repository"));
        repository.maven(
                Files.copy(TEMPLATES.resolve("install-pom.xml"), root.resolve("install-pom.xml")),
                "-Dcheckout=" + Path.of("../..").toRealPath(),
                "-Drelease=" + VERSION,
                "validate");
        StringBuilder modules = new StringBuilder();
        for (Application application : Application.values()) {
            application.writeTo(root.resolve(application.name()));
            modules.append("<module>").append(application).append("</module>");
        }
        String pom = Files.readString(TEMPLATES.resolve("parent-pom.xml")).replace("{modules}", modules);
        repository.maven(
                Files.writeString(root.resolve("pom.xml"), pom), "--threads=2", "-Dmaven.test.skip", "package");
    }

    static synchronized Workshop shared() {
        SHARED.run();
        try {
            return SHARED.get();
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException("The applications could not be built", e);
        }
    }

    Path project(Application application) {
        return root.resolve(application.name());
    }

    Path jar(Application application) {
        return project(application).resolve("target/application.jar");
    }

    /** The file names of the jars that an application runs with. */
    List<String> jarsOf(Application application) {
        return entriesOf(jar(application)).stream()
                .filter(entry -> entry.endsWith(".jar"))
                .map(entry -> entry.substring(entry.lastIndexOf('/') + 1))
                .toList();
    }

    static List<String> entriesOf(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
