package io.namedlocks.contract;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.namedlocks.store.LockStore;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** One node's way to a store, which can be cut while other nodes go on. */
public final class UnreliableStore extends ForwardingStore {
    private enum State {
        WHOLE,
        CUT,
        SILENT
    }

    private final AtomicReference<Runnable> beforeLosingAnswer = new AtomicReference<>();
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

    /** Lets the next write reach the store, runs something on another thread, and then fails that write. */
    public void loseNextAnswer(Runnable meanwhile) {
        beforeLosingAnswer.set(meanwhile);
    }

    /** Lets calls through again. */
    public void recover() {
        state = State.WHOLE;
    }

    @Override
    protected <T> CompletableFuture<T> call(String method, Supplier<CompletableFuture<T>> call) {
        return switch (state) {
            case WHOLE -> {
                Runnable meanwhile = method.equals("write") ? beforeLosingAnswer.getAndSet(null) : null;
                yield meanwhile == null
                        ? call.get()
                        : call.get()
                                .thenRunAsync(meanwhile, task -> new Thread(task).start())
                                .thenCompose(made -> failedFuture(new IOException("Connection reset")));
            }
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
