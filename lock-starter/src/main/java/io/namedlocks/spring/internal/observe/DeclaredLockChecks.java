package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.LockUse;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spring.checks.Finding;
import io.namedlocks.spring.checks.LockFindings;
import io.namedlocks.spring.checks.PreLaunchChecks;
import io.namedlocks.spring.checks.PreLaunchReport;
import io.namedlocks.spring.checks.Verdict;
import io.namedlocks.spring.internal.declared.DeclaredLock;
import io.namedlocks.spring.internal.declared.Engines;
import io.namedlocks.spring.internal.declared.MethodCatalog;
import io.namedlocks.spring.internal.observe.CheckedLock.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Runs the four checks on the locks that the application declares, and follows their use. */
public final class DeclaredLockChecks implements PreLaunchChecks, SmartInitializingSingleton {
    /** A method's requests name it by their label and owner. */
    private final Map<String, Map<String, Usage>> usages = new ConcurrentHashMap<>();

    private final MethodCatalog catalog;
    private final Duration slowHold;
    private volatile List<CheckedLock> locks = List.of();
    private volatile boolean sharedStore;

    public DeclaredLockChecks(MethodCatalog catalog, Duration slowHold) {
        this.catalog = catalog;
        this.slowHold = slowHold;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Optional<LockAdmin> admin = Engines.adminOf(catalog.beans());
        sharedStore = admin.flatMap(LockAdmin::storeStatus).isPresent();
        locks = catalog.all(DeclaredLock.class).stream()
                .map(this::follow)
                .distinct()
                .toList();
        if (admin.isPresent() && !locks.isEmpty()) {
            admin.get().addLockListener(new LockListener() {
                @Override
                public void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {
                    usageOf(use).ifPresent(usage -> usage.ended(nanos, use.tokenRead(), loss));
                }
            });
        }
    }

    private CheckedLock follow(DeclaredLock lock) {
        Usage usage = usages.computeIfAbsent(lock.label(), label -> new ConcurrentHashMap<>())
                .computeIfAbsent(lock.owner(), owner -> new Usage());
        return CheckedLock.of(lock, catalog.isTransactional(lock), usage);
    }

    Optional<Usage> usageOf(LockUse use) {
        return Optional.ofNullable(use.label()).map(usages::get).map(byOwner -> byOwner.get(use.owner()));
    }

    @Override
    public PreLaunchReport report() {
        MeterCheck meters = new MeterCheck(catalog.beans());
        List<LockFindings> findings = new ArrayList<>();
        for (CheckedLock lock : locks) {
            List<String> sharers = lock.sharers(locks);
            findings.add(new LockFindings(
                    lock.owner(),
                    lock.label(),
                    sharers,
                    lock.names(sharers),
                    lock.holds(slowHold),
                    lock.retries(sharedStore),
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
