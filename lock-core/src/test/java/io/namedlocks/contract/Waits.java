package io.namedlocks.contract;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for conditions, with a limit that only a hang reaches. */
public final class Waits {
    /** How long anything that should happen may take. */
    public static final Duration LIMIT = Duration.ofSeconds(30);

    private Waits() {}

    /** The stage's result. */
    public static <T> T done(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("Failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("Did not end", e);
        }
    }

    /** The stage's failure, or null if it has a result. */
    public static Throwable failure(CompletionStage<?> stage) {
        return done(stage.handle((result, e) -> e instanceof CompletionException ? e.getCause() : e));
    }

    /** Repeats assertions until they pass. */
    public static void eventually(ThrowingRunnable assertions) {
        Awaitility.await()
                .atMost(LIMIT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions()
                .ignoreException(java.util.ConcurrentModificationException.class)
                .untilAsserted(assertions);
    }

    /** Runs work on a new thread of this name. */
    public static <T> Worker<T> onThread(String name, Callable<T> work) {
        Worker<T> worker = new Worker<>(name, work);
        worker.thread.start();
        return worker;
    }

    /** The outcome of work that has a thread to itself. */
    public static final class Worker<T> extends CompletableFuture<T> {
        private final Thread thread;

        private Worker(String name, Callable<T> work) {
            thread = new Thread(
                    () -> {
                        try {
                            complete(work.call());
                        } catch (Throwable e) {
                            completeExceptionally(e);
                        }
                    },
                    name);
            thread.setDaemon(true);
        }

        /** Interrupts the work. */
        public void interrupt() {
            thread.interrupt();
        }
    }
}
