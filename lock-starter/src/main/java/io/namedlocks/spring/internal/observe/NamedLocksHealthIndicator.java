package io.namedlocks.spring.internal.observe;

import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.StoreStatus;
import io.namedlocks.spring.internal.declared.Engines;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Reports what the node last saw of its store and its lease. It asks the store nothing, so it can't hang. */
public final class NamedLocksHealthIndicator implements HealthIndicator {
    private final NamedLockRegistry locks;

    public NamedLocksHealthIndicator(NamedLockRegistry locks) {
        this.locks = locks;
    }

    @Override
    public Health health() {
        LockAdmin admin = Engines.adminOf(locks).orElse(null);
        if (admin == null) {
            return Health.unknown()
                    .withDetail("registry", locks.getClass().getName())
                    .build();
        }
        Health.Builder health = admin.storeStatus()
                .map(NamedLocksHealthIndicator::of)
                .orElseGet(() -> Health.up().withDetail("store", "memory"))
                .withDetail("node", admin.nodeName());
        return (admin.isClosed() ? health.outOfService() : health).build();
    }

    private static Health.Builder of(StoreStatus status) {
        Health.Builder health = Health.up()
                .withDetail("store", status.store())
                .withDetail("leaseLeftMillis", status.leaseLeft().toMillis())
                .withDetail("wakeUps", status.wakeUps());
        if (status.failure() != null) {
            return health.down().withDetail("error", status.failure());
        } else if (!status.pause().isZero()) {
            return health.outOfService()
                    .withDetail("pauseLeftMillis", status.pause().toMillis());
        }
        return status.leaseLeft().isZero() ? health.down().withDetail("error", "This node has no lease") : health;
    }
}
