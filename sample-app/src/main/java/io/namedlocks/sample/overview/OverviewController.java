package io.namedlocks.sample.overview;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLocksProperties;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OverviewController {
    record Overview(
            NamedLocksProperties.@Nullable Store store,
            @Nullable String node,
            Instant now,
            LockSnapshot locks,
            List<Holds.Failure> failures,
            Figures figures) {}

    private final NamedLockRegistry locks;
    private final NamedLocksProperties settings;
    private final MeterRegistry meters;
    private final Holds holds;

    OverviewController(NamedLockRegistry locks, NamedLocksProperties settings, MeterRegistry meters, Holds holds) {
        this.locks = locks;
        this.settings = settings;
        this.meters = meters;
        this.holds = holds;
    }

    @GetMapping("/overview")
    Overview overview() {
        LockSnapshot snapshot = locks.query();
        return new Overview(
                settings.store(),
                settings.nodeName(),
                Instant.now(),
                snapshot,
                holds.recentFailures(),
                Figures.of(meters));
    }
}
