package io.namedlocks.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RepeatTest {
    @Test
    void aSeriesGoesOnAfterErrorsAndEndsWhenItsTaskSaysSo() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        CompletableFuture<Thread> last = new CompletableFuture<>();
        try (Scheduler scheduler = new SystemScheduler("test")) {
            scheduler.repeat(
                    () -> {
                        if (runs.incrementAndGet() <= 3) {
                            throw new OutOfMemoryError("Java heap space");
                        }
                        return !last.complete(Thread.currentThread());
                    },
                    1000);
            last.get(30, TimeUnit.SECONDS).join();
        }
        assertThat(runs).hasValue(4);
    }
}
