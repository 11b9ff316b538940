package io.namedlocks;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.namedlocks.spi.LockScope;
import io.namedlocks.spi.TransactionLocks;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testservers/"))
            .importPackages("io.namedlocks");

    /** The registry is the front door, so it may name whatever it opens; so may the static methods that read a thread's state. */
    @Test
    void packagesDependOneWayButForTheEntryPoints() {
        slices().matching("io.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(belongToAnyOf(NamedLockRegistry.class), alwaysTrue())
                .ignoreDependency(
                        belongToAnyOf(HeldLock.class, LockScope.class, TransactionLocks.class),
                        resideInAPackage("io.namedlocks.internal.engine"))
                .check(CORE);
    }

    @Test
    void storesKnowNothingOfTheEngine() {
        noClasses()
                .that()
                .resideInAPackage("io.namedlocks.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.namedlocks.internal.engine..",
                        "io.namedlocks.internal.cluster..",
                        "io.namedlocks.documents..")
                .check(CORE);
    }

    @Test
    void optionalClientsStayInTheirOwnStores() {
        Map.of("io.lettuce..", "io.namedlocks.store.redis..", "org.postgresql..", "io.namedlocks.store.jdbc..")
                .forEach((client, store) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(store)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(client)
                        .check(CORE));
    }
}
