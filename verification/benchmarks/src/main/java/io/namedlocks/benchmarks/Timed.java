package io.namedlocks.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Times an action that is too slow, or too stateful, for JMH. */
final class Timed {
    private static final long WARM_UP = TimeUnit.MILLISECONDS.toNanos(1500);
    private static final long MEASUREMENT = TimeUnit.MILLISECONDS.toNanos(800);

    private Timed() {}

    /** The median, in microseconds, of at least three calls after a warm-up. */
    static double micros(Runnable action) {
        repeat(action, WARM_UP, 1);
        List<Long> times = repeat(action, MEASUREMENT, 3);
        Collections.sort(times);
        return times.get(times.size() / 2) / 1e3;
    }

    private static List<Long> repeat(Runnable action, long nanos, int atLeast) {
        List<Long> times = new ArrayList<>();
        long start = System.nanoTime();
        for (long before = start; before - start < nanos || times.size() < atLeast; before = System.nanoTime()) {
            action.run();
            times.add(System.nanoTime() - before);
        }
        return times;
    }
}
