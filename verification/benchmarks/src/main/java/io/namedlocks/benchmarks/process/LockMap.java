package io.namedlocks.benchmarks.process;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** What a careful developer writes by hand: a reference-counted map of fair read-write locks. */
final class LockMap {
    private static final class Counted {
        final ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);
        int users;
    }

    interface Body<E extends Throwable> {
        @Nullable
        Object run() throws E;
    }

    private final ConcurrentHashMap<String, Counted> locks = new ConcurrentHashMap<>();

    <E extends Throwable> @Nullable Object call(String name, Body<E> body) throws E {
        Counted counted = locks.compute(name, (key, present) -> {
            Counted used = present == null ? new Counted() : present;
            used.users++;
            return used;
        });
        counted.lock.writeLock().lock();
        try {
            return body.run();
        } finally {
            counted.lock.writeLock().unlock();
            locks.compute(name, (key, present) -> --counted.users == 0 ? null : counted);
        }
    }
}
