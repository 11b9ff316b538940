package io.namedlocks.applications;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.testservers.JavaProcess;
import io.namedlocks.testservers.Jdks;
import io.namedlocks.testservers.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The probe application, in JVMs of its own, with other libraries and on other platforms. */
class OtherApplicationsIT {
    private static final String AOT = "-Dspring.aot.enabled=true";

    private final Workshop workshop = Workshop.shared();

    @ParameterizedTest
    @EnumSource(names = {"BARE", "WITH_ACTUATOR_AND_SECURITY", "WITH_REACTOR_AND_ASPECTJ", "BARE_ON_OLDEST_BOOT"})
    void locksWorkWithOtherLibrariesReallyAbsent(Application application) {
        assertWorks(
                application,
                jar(application).args("--management.endpoints.jmx.exposure.include=*", "--spring.jmx.enabled=true"),
                "memory");
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS", "POSTGRESQL"})
    void theSharedStoresWorkOnTheOldestBoot(Store store) {
        String name = store == Store.REDIS ? "redis" : "jdbc";
        JavaProcess.Builder process = jar(Application.FULL_ON_OLDEST_BOOT)
                .args("--named-locks.store=" + name, "--named-locks.namespace=probe")
                .args(Store.POSTGRESQL.connection())
                .args(Store.REDIS.connection());
        assertWorks(Application.FULL_ON_OLDEST_BOOT, process, name);
    }

    @Test
    void anOlderBootIsRefused() {
        assertThat(outputOf(jar(Application.SHOP_ON_BOOT_3), 1))
                .contains("APPLICATION FAILED TO START", "needs Spring Boot 4.0 or later");
    }

    @Test
    void redisWorksAfterAotProcessing() {
        JavaProcess.Builder process =
                jar(Application.AOT_WITH_REDIS).jvmOptions(AOT).args(Store.REDIS.connection());
        assertThat(assertWorks(Application.AOT_WITH_REDIS, process, "redis")).contains("AOT-processed");
    }

    @Test
    void sqlWorksAfterAotProcessing() {
        JavaProcess.Builder process =
                jar(Application.AOT_WITH_JDBC).jvmOptions(AOT).args(Store.MARIADB.connection());
        assertThat(assertWorks(Application.AOT_WITH_JDBC, process, "jdbc")).contains("AOT-processed");
    }

    @Test
    void anotherStoreThanTheOneThatAotProcessingSawIsRefused() {
        JavaProcess.Builder process = jar(Application.AOT_WITH_JDBC)
                .jvmOptions(AOT)
                .args(Store.POSTGRESQL.connection())
                .args("--named-locks.store=redis");
        assertThat(outputOf(process, 1)).contains("APPLICATION FAILED TO START", "built the application for jdbc");
    }

    @Test
    void aNewerJavaRunsItsOwnClassFilesOnVirtualThreadsAndFindsSelfInvocationInThem(@TempDir Path directory)
            throws IOException {
        Application application = Application.AOT_WITH_JDBC;
        String classPath = compileWithNewerJava(application, directory);
        assertWorks(application, onNewerJava(classPath), "jdbc", "virtual");
        assertThat(outputOf(onNewerJava(classPath).args("--spring.profiles.active=self-invocation"), 1))
                .contains(
                        "APPLICATION FAILED TO START", "Shapes.draw(Object) calls Shapes.update(long) at Shapes.java:");
    }

    private String compileWithNewerJava(Application application, Path directory) throws IOException {
        Path project = workshop.project(application);
        Path classes = directory.resolve("classes");
        Path unpacked = directory.resolve("unpacked");
        Programs.run(List.of(
                Jdks.current().toString(),
                "-Djarmode=tools",
                "-jar",
                workshop.jar(application).toString(),
                "extract",
                "--libraries",
                "lib",
                "--destination",
                unpacked.toString()));
        String libraries;
        try (Stream<Path> jars = Files.list(unpacked.resolve("lib"))) {
            libraries = String.join(File.pathSeparator, jars.map(Path::toString).toList());
        }
        List<String> javac = new ArrayList<>(List.of(
                Jdks.newer().resolveSibling("javac").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-parameters",
                "-cp",
                libraries,
                "-d",
                classes.toString(),
                Workshop.TEMPLATES.resolve("Shapes.java").toAbsolutePath().toString()));
        try (Stream<Path> sources = Files.list(project.resolve("src/main/java/io/namedlocks/probe"))) {
            sources.map(Path::toString).forEach(javac::add);
        }
        Programs.run(javac);
        return String.join(
                File.pathSeparator,
                classes.toString(),
                project.resolve("src/main/resources").toString(),
                libraries);
    }

    private static JavaProcess.Builder onNewerJava(String classPath) {
        return JavaProcess.main("io.namedlocks.probe.ProbeApplication", classPath)
                .java(Jdks.newer())
                .args("--spring.threads.virtual.enabled=true")
                .args(Store.POSTGRESQL.connection());
    }

    private JavaProcess.Builder jar(Application application) {
        return JavaProcess.jar(workshop.jar(application));
    }

    private String assertWorks(Application application, JavaProcess.Builder process, String store) {
        return assertWorks(application, process, store, "platform");
    }

    private String assertWorks(Application application, JavaProcess.Builder process, String store, String threads) {
        List<String> jars = workshop.jarsOf(application);
        assertThat(Library.values())
                .filteredOn(library -> jars.stream().anyMatch(jar -> jar.startsWith(library.jar + "-")))
                .containsExactlyInAnyOrderElementsOf(application.libraries);
        String output = outputOf(process, 0);
        assertThat(output)
                .contains("boot " + application.bootVersion(), "use the " + store + " store")
                .contains("counted 100 on [" + threads + "]", "document [alice]", "round ran, then skipped", "left []")
                .doesNotContain("not eligible", "NoClassDefFoundError", " ERROR ");
        assertThat(output.contains("reactive [feed]"))
                .as(output)
                .isEqualTo(application.libraries.contains(Library.REACTOR));
        assertThat(output.contains("transaction [counter:kept]"))
                .as(output)
                .isEqualTo(application.libraries.contains(Library.JDBC));
        return output;
    }

    private static String outputOf(JavaProcess.Builder builder, int exitCode) {
        try (JavaProcess process =
                builder.args("--spring.main.cloud-platform=none").start()) {
            assertThat(process.awaitExit()).as(process::output).isEqualTo(exitCode);
            return process.output();
        }
    }
}
