package io.namedlocks.spring.internal.observe;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.namedlocks.LockListener;
import io.namedlocks.LockListener.WaitOutcome;
import io.namedlocks.LockUse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes an observation of each wait behind another request, as a child of the caller's. It opens no scope, since an async
 * wait ends on another thread.
 *
 * <p>On a shared store every request waits for the store, and only the answer tells whether another node is ahead. Such a
 * wait is undecided, and is looked at again every few milliseconds, so its observation may start that much late.
 */
final class WaitObservations implements LockListener {
    /** Not {@code named.lock.wait}: Boot makes a timer of each observation, and that one has other tags and counts. */
    static final String NAME = "named.lock.contention";

    private static final long LOOK_AGAIN_MILLIS = 5;

    private final Map<LockUse, Wait> waits = new ConcurrentHashMap<>();
    private final Map<LockUse, Wait> undecided = new ConcurrentHashMap<>();
    private final AtomicBoolean lookScheduled = new AtomicBoolean();
    private final ObservationRegistry registry;
    private final NameTags tags;
    private final boolean sharedStore;
    private final ScheduledExecutorService timer;

    WaitObservations(ObservationRegistry registry, NameTags tags, boolean sharedStore, ScheduledExecutorService timer) {
        this.registry = registry;
        this.tags = tags;
        this.sharedStore = sharedStore;
        this.timer = timer;
    }

    @Override
    public void waitStarted(LockUse use) {
        if (!mayBeContended(use)) {
            return;
        }
        Wait wait = new Wait(use, registry.getCurrentObservation());
        waits.put(use, wait);
        if (!wait.startIfContended()) {
            undecided.put(use, wait);
            lookSoon();
        }
    }

    @Override
    public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
        Wait wait = mayBeContended(use) ? waits.remove(use) : null;
        if (wait != null) {
            undecided.remove(use);
            wait.end(outcome);
        }
    }

    private boolean mayBeContended(LockUse use) {
        return (sharedStore || use.contended()) && !use.ifAvailable();
    }

    private void lookSoon() {
        if (!lookScheduled.get() && lookScheduled.compareAndSet(false, true)) {
            var unused = timer.schedule(this::look, LOOK_AGAIN_MILLIS, MILLISECONDS);
        }
    }

    private void look() {
        lookScheduled.set(false);
        undecided.forEach((use, wait) -> {
            if (wait.startIfContended()) {
                undecided.remove(use);
            } else {
                lookSoon();
            }
        });
    }

    private final class Wait {
        private final LockUse use;
        private final @Nullable Observation parent;
        private @Nullable Observation observation;
        private boolean ended;

        Wait(LockUse use, @Nullable Observation parent) {
            this.use = use;
            this.parent = parent;
        }

        synchronized boolean startIfContended() {
            if (observation == null && !ended && use.contended()) {
                String tag = tags.of(use);
                observation = Observation.createNotStarted(NAME, registry)
                        .parentObservation(parent)
                        .contextualName("wait for lock " + tag)
                        .lowCardinalityKeyValue("name", tag)
                        .lowCardinalityKeyValue("mode", NameTags.valueOf(use.mode()))
                        .highCardinalityKeyValue("lock.name", use.name())
                        .highCardinalityKeyValue("lock.owner", use.owner())
                        .start();
            }
            return observation != null;
        }

        synchronized void end(WaitOutcome outcome) {
            startIfContended();
            ended = true;
            if (observation != null) {
                observation
                        .lowCardinalityKeyValue("outcome", NameTags.valueOf(outcome))
                        .stop();
            }
        }
    }
}
