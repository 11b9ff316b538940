package io.namedlocks.testservers;

import java.util.concurrent.Callable;

/** Spares tests the checked exceptions of files, sockets and processes. */
final class Unchecked {
    interface Action {
        void run() throws Exception;
    }

    private Unchecked() {}

    static <T> T get(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IllegalStateException(e);
        }
    }

    static void run(Action work) {
        get(() -> {
            work.run();
            return true;
        });
    }
}
