package io.namedlocks.spring.checks;

/**
 * Judges each annotated method's lock by its declaration and its use so far. A bean, with or without Actuator.
 *
 * <pre>{@code
 * drafts.updateDraft(1, edit);
 * checks.report().assertNoFailures();
 * }</pre>
 */
public interface PreLaunchChecks {
    /** The verdicts as of now. Does no I/O. */
    PreLaunchReport report();
}
