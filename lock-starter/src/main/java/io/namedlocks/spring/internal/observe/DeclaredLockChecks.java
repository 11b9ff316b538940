package io.namedlocks.spring.internal.observe;

import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.LockFindings;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.checks.PreLaunchReport;
import io.namedlocks.spring.checks.Verdict;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;

/** Runs the four checks on the locks that the application declares. */
public final class DeclaredLockChecks implements PreLaunchChecks {
    private record Declared(List<CheckedLock> locks, boolean sharedStore) {}

    private final ListableBeanFactory beans;
    private final Duration slowHold;
    private volatile Declared declared = new Declared(List.of(), false);

    public DeclaredLockChecks(ListableBeanFactory beans, Duration slowHold) {
        this.beans = beans;
        this.slowHold = slowHold;
    }

    /** Reads the locks, which are known once the singletons are made, and returns whether there are any. */
    public boolean check(MethodCatalog catalog, Usages usages, boolean sharedStore) {
        List<CheckedLock> locks = catalog.all(DeclaredLock.class).stream()
                .map(lock -> CheckedLock.of(lock, catalog.isTransactional(lock), usages))
                .distinct()
                .toList();
        declared = new Declared(locks, sharedStore);
        return !locks.isEmpty();
    }

    @Override
    public PreLaunchReport report() {
        Declared all = declared;
        MeterCheck meters = new MeterCheck(beans);
        List<LockFindings> findings = new ArrayList<>();
        for (CheckedLock lock : all.locks()) {
            List<String> sharers = lock.sharers(all.locks());
            findings.add(new LockFindings(
                    lock.owner(),
                    lock.label(),
                    sharers,
                    lock.names(sharers),
                    lock.holds(slowHold),
                    lock.retries(all.sharedStore()),
                    meters.judge(lock.label())));
        }
        Verdict worst = findings.stream()
                .flatMap(lock -> Stream.of(lock.names(), lock.holds(), lock.retries(), lock.meters()))
                .map(Finding::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.UNKNOWN);
        return new PreLaunchReport(worst, findings);
    }
}
