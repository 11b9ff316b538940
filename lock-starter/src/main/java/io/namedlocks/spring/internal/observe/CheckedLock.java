package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockLostException;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.Verdict;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.NameTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/**
 * One annotated method, and the checks that go by its declaration and its use.
 *
 * @param shapes its names, with a {@code *} for each part that a call fills in
 */
record CheckedLock(
        Class<?> beanType,
        String owner,
        String label,
        List<String> shapes,
        boolean hasMaxHold,
        boolean transactional,
        Usage usage) {
    private static final Pattern NAMESPACED = Pattern.compile("[^*:]+:.+", Pattern.DOTALL);
    private static final String FIX = " Make it @Transactional, or have its writes check HeldLock.token().";

    /** What the method has done with its lock on this node. Unlike a timer's maximum, it never forgets. */
    static final class Usage {
        private final LongAdder holds = new LongAdder();
        private final Map<LockLostException.Reason, Long> losses = new ConcurrentSkipListMap<>();

        /** The longest hold, counting slow ones that still go on. */
        final LongAccumulator longest = new LongAccumulator(Math::max, 0);

        /** Whether any hold has read its token. A body may return before it writes, so not every one must. */
        private volatile boolean tokenRead;

        void ended(long nanos, boolean withToken, LockLostException.@Nullable Reason loss) {
            longest.accumulate(nanos);
            if (withToken && !tokenRead) {
                tokenRead = true;
            }
            if (loss != null) {
                losses.merge(loss, 1L, Long::sum);
            }
            holds.increment();
        }
    }

    static CheckedLock of(DeclaredLock lock, boolean transactional, Usage usage) {
        return new CheckedLock(
                lock.beanType(),
                lock.owner(),
                lock.label(),
                lock.templates().stream().map(NameTemplate::shape).toList(),
                lock.maxHold() != null,
                transactional,
                usage);
    }

    /** The methods of other classes that may take one of this method's names. */
    List<String> sharers(List<CheckedLock> all) {
        return all.stream()
                .filter(other -> other.beanType != beanType)
                .filter(other -> other.shapes.stream()
                        .anyMatch(theirs -> shapes.stream().anyMatch(ours -> overlap(ours, theirs))))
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

    /** The first check: names have a namespace, and unrelated methods do not share one by accident. */
    Finding names(List<String> sharers) {
        for (String shape : shapes) {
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

    /** The second check: holds are short. */
    Finding holds(Duration slowHold) {
        long holds = usage.holds.sum();
        long longest = usage.longest.get();
        long limit = TimeUnit.NANOSECONDS.convert(slowHold);
        String against = LockNames.duration(longest) + ", and slow-hold is " + LockNames.duration(limit) + ".";
        if (longest > limit) {
            return new Finding(Verdict.FAIL, "A hold has lasted " + against + " Move slow work out of the lock.");
        }
        return holds == 0
                ? new Finding(Verdict.UNKNOWN, "No hold has ended on this node yet.")
                : new Finding(Verdict.PASS, "Holds: " + holds + ". The longest took " + against);
    }

    /** The third check: the work survives a loss. */
    Finding retries(boolean sharedStore) {
        Map<LockLostException.Reason, Long> losses = usage.losses;
        String risk = "It can be lost " + (sharedStore ? "with the node's lease, " : "")
                + (hasMaxHold ? "at its maxHold, " : "") + "to a steal or an eviction, or at shutdown. "
                + (losses.isEmpty() ? "It has not been lost. " : "It has been lost: " + losses + ". ");
        if (transactional) {
            return new Finding(Verdict.PASS, risk + "The method runs in a transaction, which a known loss rolls back.");
        } else if (usage.tokenRead) {
            return new Finding(Verdict.PASS, risk + "The method reads its fencing token.");
        }
        String exposed = risk + "The method is not @Transactional and has not read its token.";
        if (!losses.isEmpty()) {
            return new Finding(Verdict.FAIL, exposed + FIX);
        } else if (!sharedStore && !hasMaxHold) {
            return new Finding(Verdict.PASS, exposed + " No loss can come by itself.");
        }
        return usage.holds.sum() > 0
                ? new Finding(Verdict.WARN, exposed + FIX)
                : new Finding(Verdict.UNKNOWN, risk + "Whether the method reads its token shows once it has run.");
    }
}
