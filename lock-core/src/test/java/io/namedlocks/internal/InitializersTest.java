package io.namedlocks.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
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
                        .map(type -> type.getName().substring("io.namedlocks.".length()))
                        .toList();

        assertThat(Initializers.CLASSES.strip().split("\\s+", -1)).containsExactlyInAnyOrderElementsOf(found);
    }
}
