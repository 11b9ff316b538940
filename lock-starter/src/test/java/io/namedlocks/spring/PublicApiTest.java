package io.namedlocks.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ReflectionUtils;

/** Compares what users can see of each library with its {@code public-api.txt}, so that no change to it is an accident. */
class PublicApiTest {
    private static final JavaClasses LIBRARIES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/io/namedlocks/testservers/"))
            .importPackages("io.namedlocks");

    @ParameterizedTest
    @ValueSource(strings = {"lock-core", "lock-starter"})
    void isAsListed(String module) throws IOException {
        List<String> actual = LIBRARIES.stream()
                .filter(type -> type.getName().startsWith("io.namedlocks.spring.") == module.equals("lock-starter"))
                .filter(type -> !type.getName().contains(".internal."))
                .<Class<?>>map(JavaClass::reflect)
                .filter(PublicApiTest::isVisible)
                .sorted(Comparator.comparing(Class::getName))
                .flatMap(PublicApiTest::linesOf)
                .toList();
        Files.write(Path.of("target", module + "-api.txt"), actual);

        assertThat(Path.of("..", module, "public-api.txt"))
                .as(
                        "The public API of %1$s has changed. If that is meant, note any break in CHANGELOG.md and run%n"
                                + "cp lock-starter/target/%1$s-api.txt %1$s/public-api.txt%n",
                        module)
                .hasSameTextualContentAs(Path.of("target", module + "-api.txt"));
        assertThat(actual).as("signatures that name an internal type").noneMatch(line -> line.contains(".internal."));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && type.getCanonicalName() != null
                && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<String> linesOf(Class<?> type) {
        String supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class && parent != Record.class)
                .map(parent -> " : " + parent.getTypeName())
                .collect(Collectors.joining());
        // Only newer JDKs show that a type is sealed.
        String header = type.toGenericString().replaceAll("(non-)?sealed ", "") + supertypes;
        Stream<String> members = Stream.of(
                        Stream.of(type.getDeclaredFields())
                                .filter(PublicApiTest::isApi)
                                .map(Field::toGenericString),
                        Stream.of(type.getDeclaredConstructors())
                                .filter(PublicApiTest::isApi)
                                .map(Constructor::toGenericString),
                        Stream.of(type.getDeclaredMethods())
                                .filter(method -> isApi(method) && !ReflectionUtils.isObjectMethod(method))
                                .map(Method::toGenericString))
                .flatMap(kind -> kind.map(member -> "    "
                                + member.replace(type.getName() + ".", "").replace("synchronized ", ""))
                        .sorted());
        return Stream.concat(Stream.of(header), members).map(line -> line.replaceAll("java\\.lang\\.(?=[A-Z])", ""));
    }

    private static boolean isApi(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic();
    }
}
