package io.namedlocks.sample.overview;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.NamedLockRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Lets the visitor take any name for a while, to have a queue to watch. */
@RestController
class Holds {
    private static final int MAX_SECONDS = 60;
    private static final int FAILURE_SHOWN_SECONDS = 30;

    /** A request that left its queue without the lock, or lost it. */
    record Failure(String name, String owner, String why) {}

    private final Queue<Failure> failures = new ConcurrentLinkedQueue<>();
    private final NamedLockRegistry locks;

    Holds(NamedLockRegistry locks) {
        this.locks = locks;
    }

    /** Answers at once. The request takes no thread while it waits, or while it holds the name. */
    @PostMapping("/holds")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void hold(
            @RequestParam String name,
            @RequestParam(defaultValue = "EXCLUSIVE") LockMode mode,
            @RequestParam(required = false) @Nullable Integer permits,
            @RequestParam(defaultValue = "10") int seconds,
            @RequestParam(defaultValue = "300") int timeout,
            @RequestParam(defaultValue = "visitor") String user) {
        Assert.isTrue(seconds >= 1 && seconds <= MAX_SECONDS, "A hold lasts 1 to " + MAX_SECONDS + " seconds");
        LockRequest request = locks.request(name);
        var unused = (permits == null ? request.mode(mode) : request.permits(permits))
                .owner(user)
                .timeout(Duration.ofSeconds(timeout))
                .callAsync(lock -> new CompletableFuture<Boolean>().completeOnTimeout(true, seconds, SECONDS))
                .exceptionally(cause -> show(new Failure(name, user, wordsFor(cause))));
    }

    List<Failure> recentFailures() {
        return List.copyOf(failures);
    }

    private boolean show(Failure failure) {
        CompletableFuture.delayedExecutor(FAILURE_SHOWN_SECONDS, SECONDS).execute(() -> failures.remove(failure));
        return failures.add(failure);
    }

    private static String wordsFor(Throwable cause) {
        return cause instanceof LockTimeoutException
                ? "timed out"
                : cause instanceof LockLostException ? "lost it" : "failed";
    }
}
