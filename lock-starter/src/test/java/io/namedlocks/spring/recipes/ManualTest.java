package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("```(?:java|kotlin|sql)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)#?([^)]*)\\)");

    @ParameterizedTest
    @CsvSource({
        "recipes.md, src/test/java/io/namedlocks/spring/recipes",
        "annotation.md, src/test/java/io/namedlocks/spring/recipes",
        "registry.md, src/test/java/io/namedlocks/spring/recipes",
        "leaders.md, src/test/java/io/namedlocks/spring/recipes",
        "documents.md, src/test/java/io/namedlocks/spring/recipes",
        "pre-launch-checks.md, src/test/java/io/namedlocks/spring/recipes",
        "migrating.md, src/test/java/io/namedlocks/spring/recipes src/test/java/io/namedlocks/spring/leaders",
        "configuration.md, src/test/java/io/namedlocks/spring/autoconfigure",
        "testing.md, src/test/java/io/namedlocks/spring/test ../lock-core/src/test/java/io/namedlocks/test",
        "transactions.md, src/test/java/io/namedlocks/spring/jpa",
        "jdk-locks.md, src/test/java/io/namedlocks/spring/integration",
        "kotlin.md, ../verification/kotlin-tests/src/test/kotlin/io/namedlocks/kotlin",
        "http.md, src/test/java/io/namedlocks/spring/web",
        "permits.md, src/test/java/io/namedlocks/spring/permits",
        "self-invocation.md, src/test/java/io/namedlocks/spring/selfcalls"
    })
    void thePagesCodeIsTheTestedCode(String page, String directories) throws IOException {
        StringBuilder tested = new StringBuilder();
        for (String directory : directories.split(" ", -1)) {
            try (Stream<Path> files = Files.list(Path.of(directory))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    tested.append(withoutLayout(Files.readString(file)));
                }
            }
        }
        List<String> blocks = BLOCK.matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
        assertThat(blocks).isNotEmpty();
        assertThat(blocks)
                .filteredOn(block -> tested.indexOf(withoutLayout(block)) < 0)
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../docs"})
    void everyLinkLeadsToAFileAndItsHeading(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                for (MatchResult link :
                        LINK.matcher(Files.readString(page)).results().toList()) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    assertThat(target).as("a link in %s", page).exists();
                    if (!link.group(2).isEmpty()) {
                        assertThat(anchorsOf(target))
                                .as("a link in %s to %s", page, target)
                                .contains(link.group(2));
                    }
                }
            }
        }
    }

    private static List<String> anchorsOf(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-')
                        .toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String withoutLayout(String code) {
        return code.replaceAll("\\s", "");
    }
}
