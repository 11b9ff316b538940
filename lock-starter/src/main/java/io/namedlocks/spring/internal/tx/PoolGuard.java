package io.namedlocks.spring.internal.tx;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.namedlocks.DeadlockException;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spring.internal.declared.OptionalLibraries;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * A Hikari pool of which lock waiters have connections, in transactions that they can't leave. If they get all of them, a
 * holder that needs one can't go on, and neither can they.
 *
 * <p>So while waiters have half the pool, new transactions take turns and leave the last connection to holders. Threads that
 * were in the pool's own queue by then can still fill it. In that case waiters fail, one at a time, until the holder is served.
 */
final class PoolGuard {

    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(1);

    /** How long a holder may wait for connections that others than waiters have, and may be about to return. */
    private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(500);

    /** Time for a failed waiter to roll back. */
    private static final long BETWEEN_FAILURES = TimeUnit.MILLISECONDS.toNanos(20);

    /** Only pools that have waiters. */
    private static final Map<HikariDataSource, PoolGuard> IN_USE = new ConcurrentHashMap<>();

    private static final ThreadLocal<@Nullable PoolGuard> TURN = new ThreadLocal<>();

    private final HikariDataSource pool;
    private final Semaphore turn = new Semaphore(1, true);
    private final AtomicInteger waiters = new AtomicInteger();
    private @Nullable Thread starved;
    private long starvedSince;
    private long lastFailure = System.nanoTime() - BETWEEN_FAILURES;

    private PoolGuard(HikariDataSource pool) {
        this.pool = pool;
    }

    private static @Nullable HikariDataSource poolOf(PlatformTransactionManager manager) {
        DataSource source = manager instanceof DataSourceTransactionManager jdbc
                ? jdbc.getDataSource()
                : OptionalLibraries.HIBERNATE ? HibernateSessions.dataSourceOf(manager) : null;
        try {
            return source != null && source.isWrapperFor(HikariDataSource.class)
                    ? source.unwrap(HikariDataSource.class)
                    : null;
        } catch (SQLException | RuntimeException noTarget) {
            return null; // Such as a routing data source outside a tenant's request.
        }
    }

    /** Counts a waiter that has one of the connections of this manager's pool, until {@link #leave}. */
    static Optional<PoolGuard> join(PlatformTransactionManager manager) {
        return Optional.ofNullable(poolOf(manager))
                .filter(HikariDataSource::isRunning)
                .map(pool -> IN_USE.compute(pool, (key, known) -> {
                    PoolGuard guard = known != null ? known : new PoolGuard(pool);
                    guard.waiters.incrementAndGet();
                    return guard;
                }));
    }

    void leave() {
        IN_USE.compute(pool, (key, self) -> waiters.decrementAndGet() == 0 ? null : self);
    }

    /** Holds back a thread that has no connection and no lock. After the pool's own time-out it goes on in any case. */
    static void awaitTurn(PlatformTransactionManager manager) {
        HikariDataSource pool = IN_USE.isEmpty() ? null : poolOf(manager);
        PoolGuard guard = pool == null ? null : IN_USE.get(pool);
        if (guard == null
                || !guard.isCrowded()
                || ThreadTransaction.exists()
                || TransactionLocks.onThisThread(null, () -> null).hasLocks()
                || (OptionalLibraries.HIBERNATE && HibernateSessions.isConnected())) {
            return;
        }
        long start = System.nanoTime();
        long limit = TimeUnit.MILLISECONDS.toNanos(guard.pool.getConnectionTimeout());
        try {
            if (guard.turn.tryAcquire(limit, TimeUnit.NANOSECONDS)) {
                TURN.set(guard);
                while (guard.isCrowded() && guard.unused() <= 1 && System.nanoTime() - start < limit) {
                    TimeUnit.NANOSECONDS.sleep(POLL);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static void endTurn() {
        PoolGuard guard = TURN.get();
        if (guard != null) {
            TURN.remove();
            guard.turn.release();
        }
    }

    private boolean isCrowded() {
        return 2 * waiters.get() >= pool.getMaximumPoolSize();
    }

    private int unused() {
        return pool.getMaximumPoolSize() - pool.getHikariPoolMXBean().getActiveConnections();
    }

    /** Fails a waiter whose holder is waiting for a connection. */
    synchronized void check(ActiveRequest waiter) {
        if (!isCrowded() || unused() > 0 || pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) {
            return;
        }
        Thread holder = waiter.blockers().stream()
                .filter(PoolGuard::awaitsConnection)
                .findAny()
                .orElse(null);
        long now = System.nanoTime();
        if (holder == null) {
            return;
        } else if (starved == null || !awaitsConnection(starved)) {
            starved = holder;
            starvedSince = now;
        }
        if (now - lastFailure >= BETWEEN_FAILURES
                && (waiters.get() >= pool.getMaximumPoolSize() || now - starvedSince >= PATIENCE)) {
            lastFailure = now;
            throw new DeadlockException(
                    "Deadlock: the request for lock " + LockNames.quote(waiter.names()) + " was failed, because thread "
                            + LockNames.quote(LockNames.of(holder))
                            + " holds a lock and waits for a connection from pool "
                            + LockNames.quote(pool.getPoolName())
                            + ", while " + waiters + " of its " + pool.getMaximumPoolSize()
                            + " connections are in transactions that wait for locks."
                            + " Take the lock before the transaction begins, so that waiters have no connection.",
                    List.of());
        }
    }

    private static boolean awaitsConnection(Thread thread) {
        return thread.getState() == Thread.State.TIMED_WAITING
                && Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(HikariPool.class.getName())
                                && frame.getMethodName().equals("getConnection"));
    }
}
