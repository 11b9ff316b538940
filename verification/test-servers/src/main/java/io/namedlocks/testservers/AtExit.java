package io.namedlocks.testservers;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Closes, when the JVM ends, what tests have left open. */
final class AtExit {
    private static final Set<AutoCloseable> OPEN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> OPEN.forEach(each -> Unchecked.run(each::close)), "test-servers-exit"));
    }

    private AtExit() {}

    static void close(AutoCloseable resource) {
        OPEN.add(resource);
    }

    static void forget(AutoCloseable resource) {
        OPEN.remove(resource);
    }
}
