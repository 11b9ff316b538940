package io.namedlocks.internal.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockMode;
import io.namedlocks.spi.LockNames;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A granted hold, in its user's hands. */
class Handle implements HeldLock {
    final Hold hold;

    private @Nullable CompletableFuture<LockLostException> lost;

    Handle(Hold hold) {
        this.hold = hold;
    }

    /** Runs on whichever thread noticed the loss. */
    void onLoss() {
        CompletableFuture<LockLostException> asked;
        synchronized (hold) {
            asked = lost;
        }
        Loss loss = hold.loss();
        if (asked != null && loss != null && !asked.isDone()) {
            hold.engine().execute(() -> asked.complete(loss.get()));
        }
    }

    @Override
    public CompletionStage<LockLostException> lost() {
        CompletableFuture<LockLostException> asked;
        synchronized (hold) {
            hold.handle = this;
            asked = Objects.requireNonNullElseGet(lost, CompletableFuture::new);
            lost = asked;
        }
        Loss loss = hold.loss();
        if (loss != null) {
            asked.complete(loss.get());
        }
        return asked.copy();
    }

    /** A hold that is closed inside a transaction that began after it was taken is kept for that as well. */
    private @Nullable CompletableFuture<Void> release() {
        if (hold.thread == Thread.currentThread() && !hold.isClosed()) {
            Transaction.keepFor(hold.engine().transactions(), hold);
        }
        return hold.release();
    }

    @Override
    public void close() {
        try {
            Futures.join(release());
        } catch (Error e) {
            hold.cutShort(true);
            throw e;
        }
    }

    @Override
    public CompletionStage<Void> closeAsync() {
        return hold.engine().after(release());
    }

    @Override
    public boolean isHeld() {
        return hold.loss() == null && !hold.isClosed();
    }

    @Override
    public void checkHeld() {
        hold.checkNotLost();
        if (hold.isClosed()) {
            throw new IllegalStateException("Lock " + LockNames.quote(hold.names) + " has been closed");
        }
    }

    @Override
    public HeldLock detach() {
        if (hold.thread == null) {
            return this;
        }
        if (this instanceof Scope || !hold.sharing().takers.isEmpty()) {
            throw new IllegalStateException(
                    "Lock " + LockNames.quote(hold.names) + " belongs to a body or a transaction on this"
                            + " thread and can't be detached. Take a handle with acquire() or acquireAsync() outside it.");
        }
        if (!hold.isClosed()) {
            hold.thread = null;
            hold.sharing().keepers.forEach(transaction -> transaction.drop(hold));
            VarHandle.fullFence();
        }
        return this;
    }

    @Override
    public long token() {
        return token(name());
    }

    @Override
    public long token(String name) {
        Ticket ticket = hold.ticketOf(name);
        if (ticket == null) {
            throw new IllegalArgumentException(
                    LockNames.quote(name) + " is not among this lock's names: " + LockNames.quote(hold.names));
        }
        hold.tokenRead = true;
        ticket.hold.tokenRead = true;
        return ticket.token();
    }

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
    public String toString() {
        return "HeldLock[" + LockNames.quote(hold.names) + ", " + mode() + "]";
    }
}
