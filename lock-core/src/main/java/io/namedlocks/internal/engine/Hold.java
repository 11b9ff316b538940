package io.namedlocks.internal.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockMode;
import io.namedlocks.LockUse;
import io.namedlocks.NamedLockException;
import io.namedlocks.spi.LockNames;
import java.lang.invoke.VarHandle;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a request, from its first ticket to its release.
 *
 * <p>Tickets are taken one after another by whichever thread brings the last grant, so blocking and async callers share this path.
 *
 * <p>Whoever ends the wait removes the tickets. A thread that is enqueueing one at that moment looks at the phase
 * afterwards and removes it itself; removing twice is harmless.
 */
public final class Hold extends HoldState implements HeldLock, LockUse {
    private static final AtomicReferenceFieldUpdater<Hold, Ties> TIES =
            AtomicReferenceFieldUpdater.newUpdater(Hold.class, Ties.class, "ties");

    final Options options;
    private final List<String> names;
    private final boolean ifAvailable;
    private final String owner;
    private long sinceNanos;
    private boolean tokenRead;
    private boolean contended;

    /** The tickets of the names that are not joined by re-entry. */
    private @Nullable Ticket first;

    /** The thread that deadlock detection counts as the holder. */
    private @Nullable Thread thread;

    /** The {@link Wait} while there is one; set before the {@code WATCHED} bit. */
    private @Nullable Wait wait;

    /** Set before the first ticket is enqueued, if a body will run on {@link #thread}. */
    @Nullable
    Scope scope;

    private volatile @Nullable Ties ties;

    Hold(Request request, boolean ifAvailable, boolean blocking) {
        options = request.options;
        names = request.names;
        if (ifAvailable) {
            options.checkIfAvailable();
        }
        this.ifAvailable = ifAvailable;
        Thread caller = Thread.currentThread();
        thread = blocking ? caller : null;
        owner = options.owner != null ? options.owner : LockNames.of(caller);
        sinceNanos = options.engine.scheduler().nanoTime();
    }

    // Taking the names

    /** Takes every name that is not joined, as far as that goes without waiting. */
    void start() {
        Ties known = ties;
        for (int i = names.size() - 1; i >= 0; i--) {
            if (known == null || !known.joined.containsKey(names.get(i))) {
                Ticket ticket = engine().table().newTicket(this, names.get(i));
                ticket.sibling = first;
                first = ticket;
            }
        }
        if (first != null && engine().isClosed()) {
            abort(Messages.SHUTDOWN, null);
        }
        takeFrom(first);
    }

    void resume(Ticket granted) {
        if (engine().isClosed()) {
            return; // Its turn may have come only because the waiter ahead was aborted. It is aborted next.
        }
        if (granted.sibling == null && isPending()) {
            sinceNanos = engine().scheduler().nanoTime();
        }
        takeFrom(granted.sibling);
        if (isPending()) {
            LockSupport.unpark(thread); // It waits for another name now, which may close a cycle.
        }
    }

    private void takeFrom(@Nullable Ticket next) {
        LockTable table = engine().table();
        for (Ticket ticket = next; ticket != null && isPending(); ticket = ticket.sibling) {
            LockTable.Admission admission = table.enqueue(ticket);
            if (admission == LockTable.Admission.SKIPPED) {
                skip();
            } else if (phase() >= SKIPPED) {
                var unused = table.remove(ticket);
            }
            if (admission != LockTable.Admission.GRANTED) {
                return;
            }
            if (ticket.sibling == null && next != first) {
                sinceNanos = engine().scheduler().nanoTime();
            }
        }
        settle(HELD);
    }

    void skip() {
        settle(SKIPPED);
    }

    /** Ends the wait with a failure, unless it has ended. Returns whether this call ended it. */
    public boolean fail(NamedLockException failure) {
        if (!isPending()) {
            return false;
        }
        ties().offerFailure(failure);
        return settle(FAILED);
    }

    void abort(String why, @Nullable Throwable cause) {
        if (isPending()) {
            fail(Messages.aborted(this, why, cause));
        }
    }

    private boolean settle(int outcome) {
        int before = shift(PENDING, outcome);
        if (before < 0) {
            return false;
        }
        if (outcome != HELD) {
            var unused = removeTickets();
        } else if (options.maxHoldNanos != Options.UNLIMITED) {
            ties().limit(engine().scheduler().schedule(() -> takeAway(Reason.MAX_HOLD), options.maxHoldNanos));
        }
        if ((before & WATCHED) != 0) {
            Wait woken = Objects.requireNonNull(wait);
            wait = null;
            woken.wake();
        }
        return true;
    }

    /** Asks for one {@link Wait#wake} when the wait ends. Returns false if it has ended already. */
    boolean watch(Wait watcher) {
        wait = watcher;
        return markWatched();
    }

    /** The ticket that is being waited for, or null if the wait is over. */
    public @Nullable Ticket awaited() {
        Ticket ticket = isPending() ? first : null;
        while (ticket != null && ticket.token() != 0) {
            ticket = ticket.sibling;
        }
        return ticket;
    }

    /** Why the wait failed, or null if it did not. */
    @Nullable
    NamedLockException failure() {
        return phase() == FAILED ? ties().failure() : null;
    }

    // Loss

    void lose(String name, Reason reason) {
        lose(Messages.lost(name, reason, this));
    }

    private void lose(LockLostException loss) {
        if (fail(loss) || phase() != HELD) {
            return;
        }
        Ties known = ties();
        known.offerLoss(loss);
        if (shift(HELD, LOST) < 0) {
            return;
        }
        if (scope != null) {
            scope.interruptIfLost();
        }
        LockLostException recorded = known.loss();
        known.joiners().forEach(joiner -> joiner.lose(recorded));
        long heldNanos = age();
        engine().execute(() -> {
            engine().listeners.holdEnded(this, heldNanos, recorded.reason());
            known.lost.complete(recorded);
        });
    }

    /** Ends the hold as lost and frees its names, without waiting for its body. */
    void takeAway(Reason reason) {
        lose(name(), reason);
        if (phase() == LOST) {
            var unused = removeTickets();
        }
    }

    /** Ends the hold as lost and frees the one name. Returns false if it had been released. */
    public boolean evict(Ticket ticket) {
        lose(ticket.name, Reason.EVICTED);
        var unused = engine().table().remove(ticket);
        return phase() != RELEASED;
    }

    /** The loss, if there is one. Looks at the tickets, because a loss is recorded there before it is announced. */
    @Nullable
    LockLostException loss() {
        if (phase() == HELD) {
            for (Ticket ticket = first; ticket != null; ticket = ticket.sibling) {
                Reason reason = ticket.loss();
                if (reason != null) {
                    lose(ticket.name, reason);
                }
            }
            Ties known = ties;
            LockLostException inherited = known == null ? null : known.joinedLoss();
            if (inherited != null) {
                lose(inherited);
            }
        }
        return isLost() ? ties().loss() : null;
    }

    /** Throws if the lock was lost, also while it is kept for a transaction after its user closed it. */
    public void checkNotLost() {
        LockLostException loss = loss();
        if (loss != null) {
            throw Messages.copy(loss);
        }
    }

    /**
     * To be called just before a commit, on the holder's thread: no loss interrupts that thread until
     * {@link #commitEnded}.
     *
     * @throws LockLostException if the transaction must roll back
     */
    public void commitStarting() {
        if (scope != null) {
            scope.shield();
        }
        checkNotLost();
    }

    /**
     * To be called when the commit or the rollback is over.
     *
     * @param settled true if the work of the whole body is committed, so that its call returns normally despite a loss
     */
    public void commitEnded(boolean settled) {
        if (scope != null) {
            scope.unshield(settled);
        } else if (settled) {
            ties().settled = true;
        }
    }

    // Release

    /**
     * Sets the one step to start when the first name is let go for good: after every re-entry and the transaction that
     * keeps it, lost or not. The step must neither block nor fail. The release waits for its future.
     */
    public void onRelease(Supplier<CompletableFuture<Void>> step) {
        Objects.requireNonNull(takerOf(name())).ties().lastStep = step;
    }

    @Nullable
    CompletableFuture<Void> unpin() {
        return letGo(false);
    }

    /** Closes the hold, and returns the store's confirmation if there is one to wait for. */
    @Nullable
    CompletableFuture<Void> release() {
        KeptHold.beforeClosing(this);
        return letGo(true);
    }

    private @Nullable CompletableFuture<Void> letGo(boolean closing) {
        if (!closeOrUnpin(closing)) {
            return null;
        }
        Ties known = ties;
        Supplier<CompletableFuture<Void>> lastStep = known == null ? null : known.lastStep;
        CompletableFuture<Void> confirmed = Futures.both(lastStep == null ? null : lastStep.get(), removeTickets());
        if (known != null) {
            confirmed = Futures.both(confirmed, known.untie(this));
        }
        if (phase() == RELEASED && engine().listeners.hear(this)) {
            engine().listeners.holdEnded(this, age(), null);
        }
        return confirmed;
    }

    private @Nullable CompletableFuture<Void> removeTickets() {
        CompletableFuture<Void> confirmed = null;
        for (Ticket ticket = first; ticket != null; ticket = ticket.sibling) {
            confirmed = Futures.both(confirmed, engine().table().remove(ticket));
        }
        return confirmed;
    }

    Transactions.@Nullable Transaction callersTransaction() {
        return options.outsideTransaction ? null : engine().currentTransaction();
    }

    // HeldLock

    @Override
    public void close() {
        Futures.join(release());
    }

    @Override
    public CompletionStage<Void> closeAsync() {
        CompletableFuture<Void> confirmed = release();
        return confirmed == null
                ? CompletableFuture.completedFuture(null)
                : confirmed.thenRunAsync(() -> {}, engine()::execute);
    }

    @Override
    public boolean isHeld() {
        return loss() == null && !isClosed();
    }

    @Override
    public void checkHeld() {
        checkNotLost();
        if (isClosed()) {
            throw new IllegalStateException("Lock " + LockNames.quote(names) + " has been closed");
        }
    }

    @Override
    public CompletionStage<LockLostException> lost() {
        return ties().lost.copy();
    }

    @Override
    public HeldLock detach() {
        Ties known = ties;
        if (scope != null || (known != null && !known.joined.isEmpty())) {
            throw new IllegalStateException(
                    "Lock " + LockNames.quote(names) + " belongs to a body or a transaction on this"
                            + " thread and can't be detached. Take a handle with acquire() or acquireAsync() outside it.");
        }
        if (!isClosed()) {
            thread = null;
            KeptHold kept = known == null ? null : known.kept;
            if (kept != null) {
                kept.transactionEnded();
            }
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
        tokenRead = true;
        Hold taker = takerOf(name);
        for (Ticket ticket = taker == null ? null : taker.first; ticket != null; ticket = ticket.sibling) {
            if (ticket.name.equals(name)) {
                ticket.hold.tokenRead = true;
                return ticket.token();
            }
        }
        throw new IllegalArgumentException(
                LockNames.quote(name) + " is not among this lock's names: " + LockNames.quote(names));
    }

    /** The hold that has the ticket for a name: this one, one that it joined, or null if the name is not among these. */
    @Nullable
    Hold takerOf(String name) {
        if (Collections.binarySearch(names, name) < 0) {
            return null;
        }
        Ties known = ties;
        return known == null ? this : known.joined.getOrDefault(name, this);
    }

    // What others may know

    @Override
    public String name() {
        return names.get(0);
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public LockMode mode() {
        return options.mode;
    }

    /** The mode in which one of the names is taken. */
    public LockMode modeOf(String name) {
        return options.modeOf(name);
    }

    @Override
    public @Nullable String label() {
        return options.label;
    }

    @Override
    public String owner() {
        return owner;
    }

    @Override
    public boolean contended() {
        return contended;
    }

    /** Notes that a ticket had to queue behind another. */
    public void markContended() {
        contended = true;
    }

    @Override
    public boolean tokenRead() {
        return tokenRead;
    }

    public Engine engine() {
        return options.engine;
    }

    public boolean ifAvailable() {
        return ifAvailable;
    }

    public boolean steals() {
        return options.steal;
    }

    /** The thread that holds or waits; null for an async request and a detached handle. */
    public @Nullable Thread thread() {
        return thread;
    }

    /** Nanoseconds since the grant or, while waiting, since the request. */
    public long age() {
        return engine().scheduler().nanoTime() - sinceNanos;
    }

    public Instant since() {
        return engine().scheduler().instantOf(sinceNanos);
    }

    long sinceNanos() {
        return sinceNanos;
    }

    /** Whether every name was joined by re-entry. */
    boolean isReentry() {
        return first == null;
    }

    @Nullable
    Ties tiesIfAny() {
        return ties;
    }

    Ties ties() {
        Ties known = ties;
        if (known == null) {
            TIES.compareAndSet(this, null, new Ties());
            known = Objects.requireNonNull(ties);
        }
        return known;
    }

    @Override
    public String toString() {
        return "HeldLock[" + LockNames.quote(names) + ", " + mode() + "]";
    }
}
