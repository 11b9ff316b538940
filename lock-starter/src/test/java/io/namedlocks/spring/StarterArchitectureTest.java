package io.namedlocks.spring;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class StarterArchitectureTest {
    private static final String KOTLIN = "coroutines\\..*|CoroutineCalls.*|HoldingKt.*|TransactionalFlows.*";
    private static final JavaClasses STARTER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.namedlocks.spring");

    @Test
    void packagesDependOneWay() {
        slices().matching("io.namedlocks.(**)").should().beFreeOfCycles().check(STARTER);
    }

    @Test
    void whatUsersProgramAgainstNeedsNothingInternal() {
        noClasses()
                .that()
                .resideInAPackage("io.namedlocks.spring")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.namedlocks..internal..")
                .check(STARTER);
    }

    @Test
    void usesTheCoreAsAnyFrameworkWould() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.namedlocks.internal..")
                .check(STARTER);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(STARTER.stream().map(JavaClass::getPackage).distinct())
                .allMatch(found -> found.isAnnotatedWith(NullMarked.class));
    }

    /** Each place is entered only behind a check that the library is present. */
    @Test
    void optionalLibrariesAreLinkedFromFewPlaces() {
        onlyFrom(
                ".*\\.(Reactive.*|LettuceSettings.*|.*WebFluxConfiguration|" + KOTLIN + ")",
                "reactor..",
                "org.reactivestreams..");
        onlyFrom(
                ".*\\.tx\\.(Hibernate|Loaded|NewerVersions).*",
                "org.hibernate..",
                "jakarta.persistence..",
                "org.springframework.orm..");
        onlyFrom(".*\\.(tx\\..*|TransactionalMethods)", "org.springframework.transaction..");
        onlyFrom(".*\\.(" + KOTLIN + ")", "kotlin..", "kotlinx..");
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("org.aspectj.."))
                .check(STARTER);
    }

    private static void onlyFrom(String classNames, String... libraries) {
        noClasses()
                .that()
                .haveNameNotMatching(classNames)
                .should()
                .dependOnClassesThat(resideInAnyPackage(libraries))
                .check(STARTER);
    }
}
