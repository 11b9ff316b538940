package io.namedlocks.internal.engine;

import io.namedlocks.LockMode;
import io.namedlocks.spi.ActiveRequest;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A hold as listeners and operators see it. */
record RequestView(Hold hold) implements ActiveRequest {
    @Override
    public String name() {
        return hold.name();
    }

    @Override
    public List<String> names() {
        return hold.names;
    }

    @Override
    public LockMode mode() {
        return hold.options.mode;
    }

    @Override
    public @Nullable String label() {
        return hold.options.label;
    }

    @Override
    public String owner() {
        return hold.owner();
    }

    @Override
    public boolean ifAvailable() {
        return hold.ifAvailable();
    }

    @Override
    public boolean contended() {
        return hold.contended();
    }

    @Override
    public boolean tokenRead() {
        return hold.tokenRead;
    }

    @Override
    public boolean isHeld() {
        return hold.isGranted();
    }

    @Override
    public boolean isWaiting() {
        return hold.isPending();
    }

    @Override
    public long ageNanos() {
        return hold.age();
    }

    @Override
    public @Nullable Thread thread() {
        return hold.thread;
    }

    @Override
    public Set<Thread> blockers() {
        return hold.engine().deadlocks().blockersOf(hold);
    }
}
