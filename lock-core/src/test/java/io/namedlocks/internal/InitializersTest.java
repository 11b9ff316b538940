package io.namedlocks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.namedlocks.store.jdbc.JdbcLockStore;
import io.namedlocks.testservers.JavaProcess;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class InitializersTest {
    @Test
    void everyClassWithAStaticInitializerIsListed() {
        List<String> found = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(location ->
                                !location.contains("/testservers/") && !location.contains("/namedlocks/test/"))
                        .importPackages("io.namedlocks")
                        .stream()
                        .filter(type ->
                                type.getStaticInitializer().isPresent() && !type.isEquivalentTo(RegistryBuilder.class))
                        .map(type -> type.getName().substring("io.namedlocks".length()))
                        .toList();

        assertThat((Initializers.COMMON + Initializers.REDIS + Initializers.JDBC).split("\\s+", -1))
                .filteredOn(name -> name.startsWith("."))
                .containsExactlyInAnyOrderElementsOf(found);
    }

    @Test
    void aJdbcStoreAlsoRunsThoseOfTheJdkAndTheDriver() {
        try (JavaProcess process = JavaProcess.main(JdbcStart.class)
                .jvmOptions("-Xlog:class+init=info")
                .start()) {
            assertThat(process.awaitExit()).isZero();
            assertThat(process.output()
                            .lines()
                            .filter(line -> line.contains("Initializing '"))
                            .map(line -> line.split("'", 3)[1]))
                    .contains(
                            "java/lang/runtime/ObjectMethods",
                            "java/sql/SQLException",
                            "org/postgresql/util/PSQLState",
                            "org/postgresql/util/GT",
                            "org/postgresql/util/ServerErrorMessage");
        }
    }

    static final class JdbcStart {
        public static void main(String[] arguments) {
            Initializers.runFor(
                    JdbcLockStore.builder("jdbc:unused", new Properties()).build());
        }
    }
}
