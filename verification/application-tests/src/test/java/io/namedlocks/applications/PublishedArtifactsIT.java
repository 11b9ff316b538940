package io.namedlocks.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PublishedArtifactsIT {
    /** What spring-boot-starter brings, and what Boot's plugin adds to a jar. */
    private static final String ANY_BOOT_APPLICATIONS =
            "spring-(boot|boot-autoconfigure|boot-jarmode-tools|aop|beans|context|core|expression)"
                    + "|logback-\\w+|slf4j-api|log4j-(api|to-slf4j)|jul-to-slf4j|commons-logging"
                    + "|micrometer-(commons|observation)|jakarta.annotation-api|jspecify|snakeyaml";

    private static final String MICROMETER = "micrometer-core|HdrHistogram|LatencyUtils";

    private final Workshop workshop = Workshop.shared();

    @ParameterizedTest
    @CsvSource({"named-locks-core, NamedLockRegistry", "named-locks-spring-boot-starter, spring/NamedLock"})
    void anArtifactHasSourcesAndJavadocOfItsPublicPackagesOnly(String artifact, String type) {
        assertThat(Workshop.entriesOf(installed(artifact, "-sources.jar"))).contains("io/namedlocks/" + type + ".java");
        assertThat(Workshop.entriesOf(installed(artifact, "-javadoc.jar")))
                .contains("io/namedlocks/" + type + ".html")
                .noneMatch(entry -> entry.contains("/internal/"));
    }

    @ParameterizedTest
    @CsvSource({"named-locks-core", "named-locks-spring-boot-starter"})
    void aPomStandsAloneAndManagesNoVersions(String artifact) {
        assertThat(installed(artifact, ".pom"))
                .content()
                .contains(artifact)
                .doesNotContain("<parent>", "<dependencyManagement>", "<repositories>", "<scope>test", "test-servers");
    }

    @Test
    void theApplicationsNeededNothingOfOursButTheTwoArtifacts() {
        assertThat(workshop.repository.ours().toFile().list())
                .containsExactlyInAnyOrder("named-locks-core", "named-locks-spring-boot-starter");
    }

    @ParameterizedTest
    @EnumSource(names = {"SHOP", "BARE_ON_OLDEST_BOOT"})
    void theStarterAddsOnlyItselfAndMicrometerToABootApplication(Application application) {
        List<String> added = workshop.jarsOf(application).stream()
                .map(jar -> jar.replaceFirst("-\\d.*", ""))
                .filter(artifact -> !artifact.matches(ANY_BOOT_APPLICATIONS + "|" + MICROMETER))
                .toList();
        assertThat(added).containsExactlyInAnyOrder("named-locks-core", "named-locks-spring-boot-starter");
    }

    @Test
    void theApplicationsOwnBootVersionWins() {
        Application application = Application.BARE_ON_OLDEST_BOOT;
        List<String> jars = workshop.jarsOf(application);
        assertThat(jars)
                .filteredOn(jar -> jar.startsWith("spring-boot"))
                .isNotEmpty()
                .allMatch(jar -> jar.endsWith("-" + application.bootVersion() + ".jar"));
        assertThat(jars)
                .filteredOn(jar -> jar.matches("(spring|micrometer)-.*"))
                .doesNotContainAnyElementsOf(workshop.jarsOf(Application.BARE));
    }

    private Path installed(String artifact, String suffix) {
        return workshop.repository
                .ours()
                .resolve(Path.of(artifact, Workshop.VERSION, artifact + "-" + Workshop.VERSION + suffix));
    }
}
