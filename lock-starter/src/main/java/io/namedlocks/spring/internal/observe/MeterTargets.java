package io.namedlocks.spring.internal.observe;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;

/** Where meters are recorded. */
public final class MeterTargets {
    private MeterTargets() {}

    /** The primary registry, which passes them on to the others; without one, each registry. */
    public static List<MeterRegistry> of(ObjectProvider<MeterRegistry> registries) {
        MeterRegistry primary = registries.getIfUnique();
        return primary != null ? List.of(primary) : registries.stream().toList();
    }

    /** The one counter of skips that locks and rounds share. */
    public static Counter skipped(MeterRegistry registry, Tags name) {
        return Counter.builder("named.lock.skipped")
                .description("Calls skipped because the lock was not available or the round was not due")
                .tags(name)
                .register(registry);
    }
}
