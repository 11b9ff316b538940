package io.namedlocks.internal.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.spi.LockNames;
import io.namedlocks.spi.LockScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one thread runs under: its blocking bodies, a step of an async one, and its open handles. Only it touches them. */
public final class ThreadHolds {
    private static final ThreadLocal<ThreadHolds> CURRENT = ThreadLocal.withInitial(ThreadHolds::new);

    @Nullable
    Scope innermost;

    @Nullable
    AsyncScope step;

    /** Any thread may close a handle, so those that are over are dropped now and then. */
    private final List<Hold> handles = new ArrayList<>(0);

    private int pruneAt;

    private ThreadHolds() {}

    static ThreadHolds current() {
        return CURRENT.get();
    }

    public static Optional<HeldLock> innermostScope() {
        for (Scope scope = current().innermost; scope != null; scope = scope.outer) {
            if (!scope.name().startsWith(LockNames.RESERVED)) {
                return Optional.of(scope);
            }
        }
        return Optional.empty();
    }

    public static @Nullable LockScope runningStep() {
        return current().step;
    }

    public static @Nullable LockScope setRunningStep(@Nullable LockScope scope) {
        ThreadHolds mine = current();
        AsyncScope before = mine.step;
        if (before != null) {
            before.stepThread = null;
        }
        mine.step = (AsyncScope) scope;
        if (mine.step != null) {
            mine.step.stepThread = Thread.currentThread();
        }
        return before;
    }

    /** The handles that are neither closed nor detached, of the registries that have hooks. */
    List<Hold> openHandles() {
        handles.removeIf(handle -> handle.isClosed() || handle.thread == null);
        pruneAt = 2 * handles.size();
        return handles;
    }

    void opened(Hold handle) {
        (handles.size() >= pruneAt ? openHandles() : handles).add(handle);
    }
}
