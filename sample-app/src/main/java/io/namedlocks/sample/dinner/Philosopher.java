package io.namedlocks.sample.dinner;

import io.namedlocks.NamedLockRegistry;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One seat at the table. The forks are locks, so the same seat in another process wants the same two. */
final class Philosopher {
    static final List<String> NAMES = List.of("Plato", "Hypatia", "Laozi", "Arendt", "Kant");
    static final String FORKS = "fork:";

    private static final long REACH_MILLIS = 600;
    private static final long EAT_MILLIS = 600;

    record Seat(String name, String left, String right, boolean eating, int meals) {}

    private final NamedLockRegistry locks;
    private final int place;
    private final String left;
    private final String right;
    private final AtomicInteger meals = new AtomicInteger();
    private volatile boolean eating;

    Philosopher(NamedLockRegistry locks, int place) {
        this.locks = locks;
        this.place = place;
        this.left = FORKS + place;
        this.right = FORKS + (place + 1) % NAMES.size();
    }

    void dine(Strategy strategy) throws InterruptedException {
        if (strategy == Strategy.ORDERED) {
            locks.request(left, right).run(forks -> eat());
            return;
        }
        if (strategy == Strategy.STAGGERED) {
            Thread.sleep(place * (REACH_MILLIS + EAT_MILLIS / 2));
        }
        locks.request(left).run(first -> {
            Thread.sleep(REACH_MILLIS);
            locks.request(right).run(second -> eat());
        });
    }

    private void eat() throws InterruptedException {
        eating = true;
        try {
            Thread.sleep(EAT_MILLIS);
            meals.incrementAndGet();
        } finally {
            eating = false;
        }
    }

    Seat seat() {
        return new Seat(NAMES.get(place), left, right, eating, meals.get());
    }
}
