package io.namedlocks.internal.time;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads that never keep the JVM alive. */
public final class Daemons {
    private Daemons() {}

    /** Makes daemon threads called {@code name-1}, {@code name-2} and so on, with the class loader of this caller and no inherited thread-locals. */
    public static ThreadFactory named(String name) {
        AtomicInteger count = new AtomicInteger();
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(null, task, name + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(loader);
            return thread;
        };
    }
}
