package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.MeterRegistry;
import io.namedlocks.LockListener;
import io.namedlocks.LockListener.WaitOutcome;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.LockUse;
import io.namedlocks.spi.LockAdmin;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records a registry's waits, holds and skips. A use costs one look-up by its tag; no meter is searched for. */
final class LockMeters implements LockListener {
    private final Map<String, TagMeters> byTag = new ConcurrentHashMap<>();
    private final MeterRegistry registry;
    private final NameTags tags;
    private final Activity activity;

    LockMeters(MeterRegistry registry, NameTags tags, LockAdmin admin) {
        this.registry = registry;
        this.tags = tags;
        this.activity = new Activity(admin, tags);
    }

    /** Registers a label's meters, at zero, so that "never ran" differs from "not measured". */
    void declare(String label, LockMode mode) {
        metersOf(label).timers(mode);
    }

    @Override
    public void waitStarted(LockUse use) {
        metersOf(use); // The gauges must show the first waiter of a new tag.
    }

    @Override
    public void waitEnded(LockUse use, WaitOutcome outcome, long nanos) {
        metersOf(use).timers(use.mode()).waited(outcome).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void skipped(LockUse use) {
        metersOf(use).skipped.increment();
    }

    @Override
    public void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {
        TagMeters.Timers timers = metersOf(use).timers(use.mode());
        (loss == null ? timers.released : timers.lost).record(nanos, TimeUnit.NANOSECONDS);
    }

    private TagMeters metersOf(LockUse use) {
        String label = use.label();
        TagMeters known = label == null ? null : byTag.get(label);
        return known != null ? known : metersOf(tags.of(use));
    }

    private TagMeters metersOf(String tag) {
        TagMeters known = byTag.get(tag);
        if (known == null) {
            // Registering runs the application's meter filters, so it stays outside the map's lock. It is idempotent.
            known = new TagMeters(registry, tag, activity);
            byTag.put(tag, known);
        }
        return known;
    }
}
