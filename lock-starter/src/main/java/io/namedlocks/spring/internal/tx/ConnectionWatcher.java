package io.namedlocks.spring.internal.tx;

import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.BlockingHooks;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Keeps a waiting thread's database connections from starving the holder that it waits for. */
final class ConnectionWatcher implements BlockingHooks.Watcher {

    private final ActiveRequest request;

    /** Those that the thread can't give back, because its transactions are using them. */
    private final List<PoolGuard> pools = new ArrayList<>(1);

    private boolean looked;

    private ConnectionWatcher(ActiveRequest request) {
        this.request = request;
    }

    /** On a shared store every request waits for the store's answer, and most for no more. Those are left alone at first. */
    static BlockingHooks.@Nullable Watcher of(ActiveRequest request) {
        if (TransactionSynchronizationManager.getResourceMap().isEmpty() && !ThreadTransaction.exists()) {
            return null;
        }
        ConnectionWatcher watcher = new ConnectionWatcher(request);
        if (request.contended()) {
            watcher.look();
        }
        return watcher;
    }

    private void look() {
        looked = true;

        if (OptionalLibraries.HIBERNATE) {
            HibernateSessions.giveBackIdleConnections();
        }
        if (OptionalLibraries.HIKARI) {
            ThreadTransaction.forEachManager(manager -> PoolGuard.join(manager).ifPresent(pools::add));
        }
    }

    @Override
    public void check() {
        if (!looked) {
            look();
        }
        pools.forEach(pool -> pool.check(request));
    }

    @Override
    public void end() {
        pools.forEach(PoolGuard::leave);
    }
}
