package io.namedlocks.spring.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("```(?:java|kotlin|sql)\n(.*?)```", Pattern.DOTALL);

    @ParameterizedTest
    @CsvSource({
        "recipes.md, src/test/java/io/namedlocks/spring/recipes",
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

    private static String withoutLayout(String code) {
        return code.replaceAll("\\s", "");
    }
}
