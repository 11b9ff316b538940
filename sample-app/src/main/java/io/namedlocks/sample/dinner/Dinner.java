package io.namedlocks.sample.dinner;

import io.namedlocks.DeadlockException;
import io.namedlocks.NamedLockException;
import io.namedlocks.NamedLockRegistry;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Five threads that begin each course together, until the dinner is stopped. */
final class Dinner {
    private static final long THINK_MILLIS = 500;

    /**
     * What has gone wrong so far.
     *
     * @param cycle the latest deadlock, with the failed member first
     * @param failure the exception with which the latest course failed, if not a deadlock
     */
    record Mishaps(
            int deadlocks,
            List<DeadlockException.Member> cycle,
            @Nullable String failure) {}

    private final Strategy strategy;
    private final List<Philosopher> philosophers;
    private final List<Thread> threads;
    private final CyclicBarrier course = new CyclicBarrier(Philosopher.NAMES.size());
    private Mishaps mishaps = new Mishaps(0, List.of(), null);
    private volatile boolean running;

    Dinner(NamedLockRegistry locks, Strategy strategy) {
        this.strategy = strategy;
        this.philosophers = IntStream.range(0, Philosopher.NAMES.size())
                .mapToObj(place -> new Philosopher(locks, place))
                .toList();
        this.threads = philosophers.stream()
                .map(guest -> new Thread(() -> attend(guest), guest.seat().name()))
                .toList();
    }

    void start() {
        running = true;
        threads.forEach(Thread::start);
    }

    /** Returns when every fork is back on the table. */
    void stop() throws InterruptedException {
        running = false;
        threads.forEach(Thread::interrupt);
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void attend(Philosopher philosopher) {
        try {
            while (running) {
                course.await();
                Thread.sleep(THINK_MILLIS);
                try {
                    philosopher.dine(strategy);
                    note(null);
                } catch (NamedLockException failure) {
                    note(running ? failure : null);
                }
            }
        } catch (InterruptedException | BrokenBarrierException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void note(@Nullable NamedLockException failure) {
        mishaps = failure instanceof DeadlockException deadlock
                ? new Mishaps(mishaps.deadlocks() + 1, deadlock.cycle(), null)
                : new Mishaps(
                        mishaps.deadlocks(),
                        mishaps.cycle(),
                        failure == null ? null : failure.getClass().getSimpleName());
    }

    synchronized Mishaps mishaps() {
        return mishaps;
    }

    /** Null unless the dinner is going on. */
    @Nullable
    Strategy strategy() {
        return running ? strategy : null;
    }

    List<Philosopher.Seat> seats() {
        return philosophers.stream().map(Philosopher::seat).toList();
    }
}
