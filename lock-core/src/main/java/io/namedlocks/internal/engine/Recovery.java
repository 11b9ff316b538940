package io.namedlocks.internal.engine;

import io.namedlocks.internal.time.SystemScheduler;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finishes what an {@link Error} has cut short. Where one strikes there may be neither heap nor stack, so the hold is only
 * linked into a list, by a call that is shallower than any that it follows. One thread for all registries works that off.
 */
public final class Recovery {

    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(100);

    /** Replaced at each change, so that a sweep with nothing to do needs no memory. A registry that is never closed is not kept alive. */
    private static volatile List<WeakReference<Engine>> engines = List.of();

    private static boolean running;

    private Recovery() {}

    /** Looks after an engine that runs on real time, until it is drained. */
    public static synchronized void watch(Engine engine) {
        engines = Stream.concat(without(engine), Stream.of(new WeakReference<>(engine)))
                .toList();
        if (!running) {
            new SystemScheduler("named-locks-recovery").repeat(Recovery::sweep, PERIOD);
            running = true;
        }
    }

    /** As {@link #watch}, on a test's clock. */
    public static void watchOnItsClock(Engine engine) {
        engine.scheduler()
                .repeat(
                        () -> {
                            repair(engine);
                            return !engine.isClosed();
                        },
                        PERIOD);
    }

    static synchronized void forget(Engine engine) {
        engines = without(engine).toList();
    }

    private static Stream<WeakReference<Engine>> without(Engine engine) {
        return engines.stream().filter(known -> !known.refersTo(null) && !known.refersTo(engine));
    }

    private static boolean sweep() {
        List<WeakReference<Engine>> all = engines;
        for (int i = 0; i < all.size(); i++) {
            Engine engine = all.get(i).get();
            if (engine != null) {
                repair(engine);
                engine.scheduler().revive();
            }
        }
        synchronized (Recovery.class) {
            running = !engines.isEmpty();
            return running;
        }
    }

    private static void repair(Engine engine) {
        for (Hold hold = nextOf(engine); hold != null; hold = nextOf(engine)) {
            try {
                hold.repair();
            } catch (VirtualMachineError again) {
                hold.cutShort(false);
                return;
            }
        }
        while (AsyncCall.failNextOf(engine)) {
            // Their names are free by now.
        }
    }

    private static @Nullable Hold nextOf(Engine engine) {
        synchronized (engine) {
            Hold hold = engine.toRepair;
            if (hold != null) {
                engine.toRepair = hold.equals(hold.nextToRepair) ? null : hold.nextToRepair;
                hold.nextToRepair = null;
            }
            return hold;
        }
    }
}
