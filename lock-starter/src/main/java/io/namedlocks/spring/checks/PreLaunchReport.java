package io.namedlocks.spring.checks;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The checks of every declared lock, from what this node has seen since it started.
 *
 * @param verdict the worst of the findings; unknown if no lock is declared
 * @param locks the findings, by bean and method
 */
public record PreLaunchReport(Verdict verdict, List<LockFindings> locks) {
    /** Copies the list. */
    public PreLaunchReport {
        locks = List.copyOf(locks);
    }

    /**
     * Returns normally unless a finding is {@link Verdict#FAIL}.
     *
     * @throws AssertionError with the whole report
     */
    public void assertNoFailures() {
        if (verdict == Verdict.FAIL) {
            throw new AssertionError(toString());
        }
    }

    @Override
    public String toString() {
        return locks.stream()
                .map(lock -> System.lineSeparator() + lock)
                .collect(Collectors.joining("", "Pre-launch checks of named locks: " + verdict, ""));
    }
}
