package io.namedlocks.contract;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.namedlocks.store.LockStore;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One node's way to a store, which can be cut while other nodes go on. */
public final class UnreliableStore extends ForwardingStore {
    private enum State {
        WHOLE,
        CUT,
        SILENT
    }

    private volatile State state = State.WHOLE;

    UnreliableStore(LockStore store) {
        super(store);
    }

    /** Fails each call at once, as a refused connection does. */
    public void cut() {
        state = State.CUT;
    }

    /** Answers no call, as a dead socket does. */
    public void silence() {
        state = State.SILENT;
    }

    /** Lets calls through again. */
    public void mend() {
        state = State.WHOLE;
    }

    @Override
    protected <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call) {
        return switch (state) {
            case WHOLE -> call.get();
            case CUT -> failedFuture(new IOException("Connection refused"));
            case SILENT -> new CompletableFuture<>();
        };
    }

    @Override
    protected void wake(Runnable delivery) {
        if (state == State.WHOLE) {
            delivery.run();
        }
    }
}
