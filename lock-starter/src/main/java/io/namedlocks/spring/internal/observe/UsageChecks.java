package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockLostException;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.Verdict;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The second and third checks: holds are short, and the work survives a loss. */
final class UsageChecks {
    private static final String MEND = " Make it @Transactional, or have its writes check HeldLock.token().";

    private UsageChecks() {}

    static Finding holds(Usage usage, Duration slowHold) {
        long holds = usage.holds();
        long longest = usage.longestNanos();
        long limit = TimeUnit.NANOSECONDS.convert(slowHold);
        String against = LockNames.duration(longest) + ", and slow-hold is " + LockNames.duration(limit) + ".";
        if (longest > limit) {
            return new Finding(Verdict.FAIL, "A hold has lasted " + against + " Move slow work out of the lock.");
        }
        return holds == 0
                ? new Finding(Verdict.UNKNOWN, "No hold has ended on this node yet.")
                : new Finding(Verdict.PASS, "Holds: " + holds + ". The longest took " + against);
    }

    static Finding retries(CheckedLock lock, boolean sharedStore) {
        Usage usage = lock.usage();
        boolean ran = usage.holds() > 0;
        Map<LockLostException.Reason, Long> losses = usage.losses();
        String risk = "It can be lost " + (sharedStore ? "with the node's lease, " : "")
                + (lock.hasMaxHold() ? "at its maxHold, " : "") + "to a steal or an eviction, or at shutdown. "
                + (losses.isEmpty() ? "It has not been lost. " : "It has been lost: " + losses + ". ");
        if (lock.transactional()) {
            return new Finding(Verdict.PASS, risk + "The method runs in a transaction, which a known loss rolls back.");
        } else if (usage.tokenRead()) {
            return new Finding(Verdict.PASS, risk + "The method reads its fencing token.");
        }
        String exposed = risk + "The method is not @Transactional and has not read its token.";
        if (!losses.isEmpty()) {
            return new Finding(Verdict.FAIL, exposed + MEND);
        } else if (!sharedStore && !lock.hasMaxHold()) {
            return new Finding(Verdict.PASS, exposed + " No loss can come by itself.");
        }
        return ran
                ? new Finding(Verdict.WARN, exposed + MEND)
                : new Finding(Verdict.UNKNOWN, risk + "Whether the method reads its token shows once it has run.");
    }
}
