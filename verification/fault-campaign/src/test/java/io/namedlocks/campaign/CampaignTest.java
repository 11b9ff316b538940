package io.namedlocks.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A short slice of the fault campaign: two waves, with a killed node and a crash of the store. */
@Execution(ExecutionMode.CONCURRENT)
class CampaignTest {
    @ParameterizedTest
    @ValueSource(strings = {"mariadb", "postgresql", "redis"})
    void everyPromiseHoldsUnderFaults(String store, @TempDir Path directory) {
        Campaign.Report report = Campaign.run(
                store, 1, new Campaign.Size(10, 1000), Set.of(), directory, System.getProperty("java.class.path"));

        System.out.println(store + "\n" + report);
        assertThat(report.verdict().broken()).as(report.toString()).isEmpty();
        assertThat(report.faults()).isGreaterThanOrEqualTo(10);
        assertThat(report.grants()).isGreaterThanOrEqualTo(1000);
    }

    @ParameterizedTest
    @EnumSource
    void eachSabotageStillFitsTheEngine(Sabotage sabotage, @TempDir Path directory) throws IOException {
        assertThat(sabotage.compileInto(directory)).isDirectoryRecursivelyContaining("glob:**.class");
    }
}
