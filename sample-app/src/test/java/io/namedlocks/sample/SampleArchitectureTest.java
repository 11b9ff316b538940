package io.namedlocks.sample;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class SampleArchitectureTest {
    @Test
    void whatUsersCopyNeedsNothingInternal() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.namedlocks..internal..")
                .check(new ClassFileImporter().importPackages("io.namedlocks.sample"));
    }
}
