package io.namedlocks.spring.internal.observe;

import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.Verdict;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.springframework.util.PatternMatchUtils;

/** The first check: names have a namespace, and unrelated methods do not share one by accident. */
final class NameCheck {
    private static final Pattern NAMESPACED = Pattern.compile("[^*:]+:.+", Pattern.DOTALL);

    private NameCheck() {}

    /** The methods of other classes that may take one of this method's names. */
    static List<String> sharers(CheckedLock lock, List<CheckedLock> all) {
        return all.stream()
                .filter(other -> other.beanType() != lock.beanType())
                .filter(other -> other.shapes().stream()
                        .anyMatch(theirs -> lock.shapes().stream().anyMatch(ours -> overlap(ours, theirs))))
                .map(CheckedLock::owner)
                .distinct()
                .toList();
    }

    /** Takes it that arguments have no colon. Otherwise nearly any two templates with one prefix could meet. */
    private static boolean overlap(String one, String other) {
        String[] ours = one.split(":", -1);
        String[] theirs = other.split(":", -1);
        return ours.length == theirs.length
                && IntStream.range(0, ours.length)
                        .allMatch(i -> PatternMatchUtils.simpleMatch(ours[i], theirs[i])
                                || PatternMatchUtils.simpleMatch(theirs[i], ours[i]));
    }

    static Finding judge(CheckedLock lock, List<String> sharers) {
        for (String shape : lock.shapes()) {
            if (!NAMESPACED.matcher(shape).matches()) {
                return new Finding(
                        Verdict.FAIL,
                        LockNames.quote(shape) + " has no namespace. Start it with fixed text and a colon, as in"
                                + " project:tenant:resource.");
            }
        }
        return sharers.isEmpty()
                ? new Finding(Verdict.PASS, "The name has a namespace, and no other class declares it.")
                : new Finding(
                        Verdict.WARN,
                        "The same name may be taken by " + String.join(", ", sharers)
                                + ". Rename one, unless they guard the same thing.");
    }
}
