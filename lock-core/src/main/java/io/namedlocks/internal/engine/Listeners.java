package io.namedlocks.internal.engine;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Listeners of one kind. What one throws is logged, and reaches neither the engine nor the next one. */
public final class Listeners<L> {
    private final List<L> all = new CopyOnWriteArrayList<>();
    private final System.Logger log;

    /** Takes the type under whose name failures are logged. */
    public Listeners(Class<?> logger) {
        log = System.getLogger(logger.getName());
    }

    public void add(L listener) {
        all.add(Objects.requireNonNull(listener, "listener"));
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** Listeners are only ever added, so an index is safe. */
    public void tell(Consumer<L> event) {
        for (int i = 0; i < all.size(); i++) {
            try {
                event.accept(all.get(i));
            } catch (Throwable failure) {
                report(failure);
            }
        }
    }

    private void report(Throwable failure) {
        try {
            log.log(System.Logger.Level.WARNING, "A listener failed", failure);
        } catch (RuntimeException | Error again) {
            // A full heap fails the listener and the logger alike, and may leave the logger broken.
        }
    }
}
