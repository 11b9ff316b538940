package io.namedlocks.sample.overview;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.LockMode;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLocksProperties;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OverviewController {
    private static final int MAX_SECONDS = 60;

    record Overview(
            NamedLocksProperties.@Nullable Store store,
            @Nullable String node,
            Instant now,
            LockSnapshot locks,
            List<Figures> figures) {}

    private final NamedLockRegistry locks;
    private final NamedLocksProperties settings;
    private final MeterRegistry meters;

    OverviewController(NamedLockRegistry locks, NamedLocksProperties settings, MeterRegistry meters) {
        this.locks = locks;
        this.settings = settings;
        this.meters = meters;
    }

    @GetMapping("/overview")
    Overview overview() {
        LockSnapshot snapshot = locks.query();
        return new Overview(settings.store(), settings.nodeName(), Instant.now(), snapshot, Figures.all(meters));
    }

    /** Queues for any name and then keeps it for a while, with no thread, to give the visitor something to watch. */
    @PostMapping("/holds")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void hold(
            @RequestParam String name,
            @RequestParam(defaultValue = "EXCLUSIVE") LockMode mode,
            @RequestParam(defaultValue = "10") int seconds,
            @RequestParam(defaultValue = "visitor") String user) {
        Assert.isTrue(seconds >= 1 && seconds <= MAX_SECONDS, "A hold lasts 1 to " + MAX_SECONDS + " seconds");
        var unused = locks.request(name)
                .mode(mode)
                .owner(user)
                .callAsync(lock -> new CompletableFuture<String>().completeOnTimeout("done", seconds, SECONDS));
    }
}
