package io.namedlocks.internal;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.internal.engine.Futures;
import io.namedlocks.spi.LockNames;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Supplier;

/** A registry's names as the JDK's locks. A thread has one handle for a name, however often and through whichever adapter it locks. */
final class JdkLocks {
    /** The JDK gives a free lock whatever the time-out, while a request's time-out includes the trip to the store. */
    private static final Duration SHORTER_THAN_A_STORE_MAY_TAKE = Duration.ofMillis(100);

    /** {@code counts} has how often the thread has locked in each mode, and no zeros. */
    private record Holding(HeldLock handle, Map<LockMode, Long> counts) {}

    private record Pair(Lock readLock, Lock writeLock) implements ReadWriteLock {}

    /** By name. Unlocking needs no memory. */
    @SuppressWarnings("ThreadLocalUsage") // each registry has names of its own
    private final ThreadLocal<Map<String, Holding>> holdings = ThreadLocal.withInitial(HashMap::new);

    /** Takes a request for that one name. */
    ReadWriteLock adapt(String name, LockRequest request) {
        return new Pair(new Adapter(name, request, LockMode.SHARED), new Adapter(name, request, LockMode.EXCLUSIVE));
    }

    private final class Adapter implements Lock {
        private final String name;
        private final LockRequest request;
        private final LockMode mode;

        Adapter(String name, LockRequest request, LockMode mode) {
            this.name = name;
            this.request = request.mode(mode);
            this.mode = mode;
        }

        @Override
        public void lock() {
            Futures.uninterruptibly(
                    () -> enter(() -> Optional.of(request.waitForever().acquire())));
        }

        @Override
        public void lockInterruptibly() throws InterruptedException {
            enter(() -> Optional.of(request.waitForever().acquire()));
        }

        @Override
        public boolean tryLock() {
            try {
                return Futures.uninterruptibly(() -> enter(request::acquireIfAvailable));
            } catch (DeadlockException unavailable) {
                return false;
            }
        }

        @Override
        public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
            Duration timeout = Duration.ofNanos(unit.toNanos(time));
            boolean brief = timeout.compareTo(SHORTER_THAN_A_STORE_MAY_TAKE) < 0;
            try {
                if (brief && enter(request::acquireIfAvailable)) {
                    return true;
                }
                try {
                    return time > 0
                            && enter(() -> Optional.of(request.timeout(timeout).acquire()));
                } catch (LockStoreException late) {
                    if (brief) {
                        return false; // The store has just said that the name is taken.
                    }
                    throw late;
                }
            } catch (LockTimeoutException | LockUnavailableException | DeadlockException unavailable) {
                return false;
            }
        }

        private boolean enter(Supplier<Optional<HeldLock>> acquire) throws InterruptedException {
            if (Thread.interrupted()) {
                throw new InterruptedException("Interrupted before taking lock " + LockNames.quote(name));
            }
            Holding holding = holdings.get().get(name);
            if (holding == null) {
                HeldLock handle = interruptibly(acquire).orElse(null);
                if (handle != null) {
                    keep(handle);
                }
                return handle != null;
            }
            holding.handle().checkHeld();
            if (mode == LockMode.EXCLUSIVE && holding.handle().mode() == LockMode.SHARED) {
                throw new DeadlockException(
                        "This thread has the read lock of " + LockNames.quote(name)
                                + ", so it would wait for itself for the write lock. Unlock the read lock first.",
                        List.of());
            }
            holding.counts().merge(mode, 1L, Long::sum);
            return true;
        }

        private void keep(HeldLock handle) {
            try {
                holdings.get().put(name, new Holding(handle, new EnumMap<>(Map.of(mode, 1L))));
            } catch (Error e) {
                holdings.get().remove(name);
                handle.close();
                throw e;
            }
        }

        private static Optional<HeldLock> interruptibly(Supplier<Optional<HeldLock>> acquire)
                throws InterruptedException {
            try {
                return acquire.get();
            } catch (LockAbortedException aborted) {
                if (Thread.interrupted()) {
                    throw (InterruptedException) new InterruptedException(aborted.getMessage()).initCause(aborted);
                }
                throw aborted;
            }
        }

        @Override
        public void unlock() {
            Holding holding = holdings.get().get(name);
            if (holding == null || !holding.counts().containsKey(mode)) {
                throw new IllegalMonitorStateException(
                        "Thread " + LockNames.quote(Thread.currentThread().getName()) + " has not locked " + this
                                + ". Only the thread that locks may unlock; to pass a lock to another thread, use acquire() and detach().");
            }
            holding.counts().computeIfPresent(mode, (same, count) -> count == 1 ? null : count - 1);
            if (holding.counts().isEmpty()) {
                holdings.get().remove(name);
                try (HeldLock handle = holding.handle()) {
                    handle.checkHeld();
                }
            }
        }

        @Override
        public Condition newCondition() {
            throw new UnsupportedOperationException("A named lock has no conditions");
        }

        @Override
        public String toString() {
            return "the " + (mode == LockMode.SHARED ? "read" : "exclusive") + " lock " + LockNames.quote(name);
        }
    }
}
