package io.namedlocks.spring.checks;

/**
 * The result of one check for one lock.
 *
 * @param verdict the verdict
 * @param reason the data behind it and, where there is a problem, the fix
 */
public record Finding(Verdict verdict, String reason) {}
