package io.namedlocks.spring.checks;

/** What a check found, from best to worst. */
public enum Verdict {
    /** The data shows no problem. */
    PASS,
    /** There is no data yet, as for a lock that has never been held. */
    UNKNOWN,
    /** It may be meant, but somebody should look. */
    WARN,
    /** It should be fixed before launch. */
    FAIL
}
