package io.namedlocks.spring.checks;

import java.util.List;

/**
 * The four checks of one annotated method.
 *
 * @param method such as {@code DraftService.updateDraft}
 * @param name its name template, or several with commas between them
 * @param sharedWith the methods of other classes that may take the same name
 * @param names whether the name has a namespace, and is shared with no unrelated method
 * @param holds whether this node's holds have stayed within {@code named-locks.slow-hold}
 * @param retries whether a loss of the lock would leave the work safe to repeat
 * @param meters whether waits, skips and holds are recorded and exported
 */
public record LockFindings(
        String method,
        String name,
        List<String> sharedWith,
        Finding names,
        Finding holds,
        Finding retries,
        Finding meters) {
    /** Copies the list. */
    public LockFindings {
        sharedWith = List.copyOf(sharedWith);
    }

    @Override
    public String toString() {
        return method + " locks " + name + line("names", names) + line("holds", holds) + line("retries", retries)
                + line("meters", meters);
    }

    private static String line(String check, Finding finding) {
        return String.format("%n  %-8s%-8s%s", check, finding.verdict(), finding.reason());
    }
}
