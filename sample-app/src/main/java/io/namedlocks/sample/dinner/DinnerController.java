package io.namedlocks.sample.dinner;

import io.namedlocks.LockSnapshot;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spring.NamedLocksProperties;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/dinner")
class DinnerController {
    /** The seats are this process's. The forks are the cluster's. */
    record Table(
            @Nullable String node,
            @Nullable Strategy strategy,
            List<Philosopher.Seat> seats,
            LockSnapshot forks,
            Dinner.Mishaps mishaps) {}

    private final NamedLockRegistry locks;
    private final @Nullable String node;
    private volatile Dinner dinner;

    DinnerController(NamedLockRegistry locks, NamedLocksProperties settings) {
        this.node = settings.nodeName();
        this.locks = locks;
        this.dinner = new Dinner(locks, Strategy.ORDERED);
    }

    @GetMapping
    Table table() {
        Dinner now = dinner;
        return new Table(node, now.strategy(), now.seats(), locks.query(Philosopher.FORKS), now.mishaps());
    }

    @PutMapping
    synchronized void start(@RequestParam Strategy strategy) throws InterruptedException {
        dinner.stop();
        dinner = new Dinner(locks, strategy);
        dinner.start();
    }

    @DeleteMapping
    @EventListener(ContextClosedEvent.class)
    synchronized void stop() throws InterruptedException {
        dinner.stop();
    }
}
