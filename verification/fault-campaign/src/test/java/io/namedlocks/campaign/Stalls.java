package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Notes when this process could not run, frozen or short of a processor. It can't keep a deadline then. */
final class Stalls {
    private static final int STEP_MILLIS = 50;
    private static final long NOTABLE = MILLISECONDS.toNanos(20);

    private final History history;
    private final ExecutorService executor;
    private volatile Path timerStatistics;

    Stalls(History history, ExecutorService executor) {
        this.history = history;
        this.executor = executor;
        new Thread(this::watch).start();
    }

    /** From now on also notes how long the engine's timer waits for a processor, as Linux counts. Time that it is blocked is not noted. */
    void watchTimer() throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            timerStatistics = threads.filter(
                            thread -> read(thread.resolve("comm")).startsWith("named-locks-tim"))
                    .findFirst()
                    .orElseThrow()
                    .resolve("schedstat");
        }
    }

    private void watch() {
        History.Line life = history.begin(Kind.LIFE, 0, 0);
        long queued = 0;
        for (long last = System.nanoTime(); ; ) {
            Workload.rest(STEP_MILLIS);
            CompletableFuture.runAsync(() -> {}, executor).join();
            String statistics = timerStatistics == null ? "" : read(timerStatistics);
            long queuedNow =
                    statistics.isEmpty() ? queued : Long.parseLong(statistics.split(" ", 3)[1]);
            long now = System.nanoTime();
            long stalled =
                    Math.max(now - last - MILLISECONDS.toNanos(STEP_MILLIS), queued == 0 ? 0 : queuedNow - queued);
            if (stalled > NOTABLE) {
                History.Line stall = history.begin(Kind.STALL, 0, 0);
                stall.since(now - stalled);
                stall.end(Outcome.OPEN);
            }
            life.validUntil(now);
            queued = queuedNow;
            last = now;
        }
    }

    /** Nothing, if the thread has ended. */
    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException ended) {
            return "";
        }
    }
}
