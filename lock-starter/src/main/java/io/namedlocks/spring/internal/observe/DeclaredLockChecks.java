package io.namedlocks.spring.internal.observe;

import io.namedlocks.spring.checks.LockFindings;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.checks.PreLaunchReport;
import java.time.Duration;
import java.util.List;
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

    /** Takes the locks, which are known once the singletons are made. */
    public void check(List<CheckedLock> locks, boolean sharedStore) {
        declared = new Declared(locks, sharedStore);
    }

    @Override
    public PreLaunchReport report() {
        Declared all = declared;
        MeterCheck meters = new MeterCheck(beans);
        return PreLaunchReport.of(all.locks().stream()
                .map(lock -> {
                    List<String> sharers = NameCheck.sharers(lock, all.locks());
                    return new LockFindings(
                            lock.owner(),
                            lock.label(),
                            sharers,
                            NameCheck.judge(lock, sharers),
                            UsageChecks.holds(lock.usage(), slowHold),
                            UsageChecks.retries(lock, all.sharedStore()),
                            meters.judge(lock.label()));
                })
                .toList());
    }
}
