package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.LockLostException.Reason;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the seeds from {@code -Dsimulation.first} on, {@code -Dsimulation.seeds} of them. A seed always runs the same way. */
class SimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 1);
    private static final long SEEDS = Long.getLong("simulation.seeds", 500);

    private final Logger log = Logger.getLogger("io.namedlocks");

    @BeforeEach
    void hideWarningsOfLostLeases() {
        log.setLevel(Level.SEVERE);
    }

    @AfterEach
    void showWarningsAgain() {
        log.setLevel(null);
    }

    @Test
    void keepsEveryRuleThroughRandomFaults() {
        Map<String, Integer> outcomes = new TreeMap<>();
        for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
            try {
                new Simulation(seed).run().forEach((outcome, count) -> outcomes.merge(outcome, count, Integer::sum));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Failed with -Dsimulation.first=" + seed + ": " + e.getMessage(), e);
            }
        }
        System.out.println(SEEDS + " seeds: " + outcomes);
        assertThat(outcomes.keySet())
                .as("the outcomes that the seeds reach")
                .containsAll(Stream.of(Reason.values()).map(Reason::name).toList())
                .contains(
                        "released",
                        "skipped",
                        "Error",
                        "LockUnavailableException",
                        "LockTimeoutException",
                        "LockStoreException",
                        "LockAbortedException");
    }

    @Test
    void runsASeedTheSameWayEachTime() {
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(new Simulation(seed).run()).isEqualTo(new Simulation(seed).run());
        }
    }
}
