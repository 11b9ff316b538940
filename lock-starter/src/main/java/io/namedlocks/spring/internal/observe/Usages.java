package io.namedlocks.spring.internal.observe;

import io.namedlocks.LockListener;
import io.namedlocks.LockLostException;
import io.namedlocks.LockUse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link Usage} of each annotated method, which its requests name by their label and owner. */
public final class Usages implements LockListener {
    private final Map<String, Map<String, Usage>> byLabelAndOwner = new ConcurrentHashMap<>();

    /** The usage of a method. It is recorded from the first call of this on. */
    public Usage of(String label, String owner) {
        return byLabelAndOwner
                .computeIfAbsent(label, key -> new ConcurrentHashMap<>())
                .computeIfAbsent(owner, key -> new Usage());
    }

    @Override
    public void holdEnded(LockUse use, long nanos, LockLostException.@Nullable Reason loss) {
        Usage usage = find(use);
        if (usage != null) {
            usage.ended(nanos, use.tokenRead(), loss);
        }
    }

    void stillHeld(LockUse use, long nanos) {
        Usage usage = find(use);
        if (usage != null) {
            usage.lasted(nanos);
        }
    }

    private @Nullable Usage find(LockUse use) {
        String label = use.label();
        Map<String, Usage> byOwner = label == null ? null : byLabelAndOwner.get(label);
        return byOwner == null ? null : byOwner.get(use.owner());
    }
}
