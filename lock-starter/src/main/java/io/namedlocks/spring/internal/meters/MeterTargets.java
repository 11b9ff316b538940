package io.namedlocks.spring.internal.meters;

import io.micrometer.core.instrument.MeterRegistry;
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
}
