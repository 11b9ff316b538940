package io.namedlocks.probe;

import io.namedlocks.spring.NamedLock;
import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

/** A count that loses updates unless it is locked. */
@Component
public class Counters {
    /** An argument that the name reads through an expression. */
    public record Counter(String id) {}

    private int count;

    /** Returns the thread that it ran on. */
    @Async
    @NamedLock("counter:#{#counter.id}")
    public CompletableFuture<Thread> increment(Counter counter) throws InterruptedException {
        int before = count;
        Thread.sleep(1);
        count = before + 1;
        return CompletableFuture.completedFuture(Thread.currentThread());
    }

    @NamedLock("counter:#{#id}")
    public int count(String id) {
        return count;
    }
}
