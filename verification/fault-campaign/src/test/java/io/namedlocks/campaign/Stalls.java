package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/** Notes when this process could not run, frozen or short of a processor. It can't keep a deadline then. */
final class Stalls {
    private static final int STEP_MILLIS = 50;
    private static final long NOTABLE = MILLISECONDS.toNanos(20);

    private final History history;
    private final ExecutorService executor;
    private volatile List<Path> timerStatistics = List.of();

    Stalls(History history, ExecutorService executor) {
        this.history = history;
        this.executor = executor;
        new Thread(this::watch).start();
    }

    /**
     * From now on also notes how long the engine's timers wait for a processor, as Linux counts, and the calling thread, whose
     * first request loads the classes. Time that they are blocked is not noted.
     */
    void watchTimer() throws IOException {
        Path caller = Path.of("/proc/thread-self").toRealPath().getFileName();
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            timerStatistics = threads.filter(thread -> thread.endsWith(caller)
                            || read(thread.resolve("comm")).startsWith("named-locks-tim"))
                    .map(thread -> thread.resolve("schedstat"))
                    .toList();
        }
    }

    private void watch() {
        History.Line life = history.begin(Kind.LIFE, 0, 0);
        Map<Path, Long> queued = new HashMap<>();
        for (long last = System.nanoTime(); ; ) {
            try {
                Workload.rest(STEP_MILLIS);
                CountDownLatch ran = new CountDownLatch(1);
                executor.execute(ran::countDown);
                ran.await();
                long stalled = 0;
                for (Path timer : timerStatistics) {
                    String statistics = read(timer);
                    long total =
                            statistics.isEmpty() ? 0 : Long.parseLong(statistics.split(" ", 3)[1]);
                    stalled = Math.max(stalled, total - Objects.requireNonNullElse(queued.put(timer, total), total));
                }
                long now = System.nanoTime();
                stalled = Math.max(stalled, now - last - MILLISECONDS.toNanos(STEP_MILLIS));
                if (stalled > NOTABLE) {
                    History.Line stall = history.begin(Kind.STALL, 0, 0);
                    stall.since(now - stalled);
                    stall.end(Outcome.OPEN);
                }
                life.validUntil(now);
                last = now;
            } catch (VirtualMachineError e) {
                Workload.tolerateFullHeap(e);
            } catch (InterruptedException e) {
                // The next step counts this one as a stall.
            }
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
