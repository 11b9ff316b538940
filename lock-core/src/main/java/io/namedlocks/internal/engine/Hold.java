package io.namedlocks.internal.engine;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.NamedLockException;
import io.namedlocks.spi.ActiveRequest;
import io.namedlocks.spi.LockNames;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a request, from its first ticket to its release. Users see it through a {@link Handle}, and listeners through
 * a {@link RequestView}.
 *
 * <pre>
 * PENDING -> HELD -> RELEASED or LOST
 *         -> SKIPPED or FAILED
 * </pre>
 *
 * One word has that phase, whether a waiter is to be woken, whether the user has closed the hold, and its pins. A pin is a
 * re-entry or a transaction. The names are freed by whoever makes the hold closed and unpinned. The monitor guards the
 * {@link #cause} of a failure or a loss, together with its change of phase.
 *
 * <p>Tickets are taken one after another by whichever thread brings the last grant, so blocking and async callers share
 * this path. Whoever ends the wait removes the tickets. A thread that is enqueueing one at that moment looks at the phase
 * afterwards and removes it itself; removing twice is harmless.
 */
public final class Hold {
    private static final int PENDING = 0;
    private static final int HELD = 1;
    private static final int RELEASED = 2;
    private static final int LOST = 3;
    private static final int SKIPPED = 4;
    private static final int FAILED = 5;
    private static final int PHASE = 7;
    private static final int CLOSED = 8;
    private static final int WATCHED = 16;
    private static final int PIN = 32;
    private static final AtomicIntegerFieldUpdater<Hold> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Hold.class, "state");

    final Options options;
    final List<String> names;
    private final boolean ifAvailable;
    private final String owner;
    private volatile int state;
    long sinceNanos;
    boolean tokenRead;
    private boolean contended;

    /** The tickets of the names that are not joined by re-entry. */
    private @Nullable Ticket first;

    /** The thread that deadlock detection counts as the holder. */
    @Nullable
    Thread thread;

    /** The {@link Wait} while there is one; set before the {@code WATCHED} bit. */
    private @Nullable Wait wait;

    /** Set before the first ticket is enqueued, or else under the monitor. */
    @Nullable
    Handle handle;

    private final @Nullable RequestView view;
    private @Nullable Supplier<? extends NamedLockException> cause;
    private volatile @Nullable Sharing sharing;

    /** For {@link Recovery}: the next in its list, or this hold at the end, and whether to close the hold. */
    @Nullable
    Hold nextToRepair;

    private boolean forsaken;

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
        view = options.engine.listeners.isEmpty() || name().startsWith(LockNames.RESERVED)
                ? null
                : new RequestView(this);
        sinceNanos = options.engine.scheduler().nanoTime();
    }

    /** The hold behind a lock that this library has handed out. */
    public static Hold of(HeldLock lock) {
        return ((Handle) lock).hold;
    }

    // Taking the names

    /** Takes every name that is not joined, as far as that goes without waiting. */
    void start() {
        Sharing shared = sharing;
        for (int i = names.size() - 1; i >= 0; i--) {
            if (shared == null || !shared.takers.containsKey(names.get(i))) {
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
        settled(shift(PENDING, HELD));
    }

    void skip() {
        settled(shift(PENDING, SKIPPED));
    }

    /** Ends the wait with a failure, unless it has ended. Returns whether this call ended it. */
    public boolean fail(NamedLockException failure) {
        return fail(() -> failure);
    }

    /** As {@link #fail(NamedLockException)}, but leaves making the exception to the thread that reports it. */
    public boolean fail(Supplier<? extends NamedLockException> failure) {
        int before = shift(PENDING, FAILED, failure);
        settled(before);
        return before >= 0;
    }

    void abort(String why, @Nullable Throwable reason) {
        if (isPending()) {
            fail(Messages.aborted(this, why, reason));
        }
    }

    /** Follows up a change of phase that has ended the wait, if it was made. */
    private void settled(int before) {
        if (before >= 0) {
            try {
                followUp();
            } catch (Error e) {
                cutShort(false);
                throw e;
            }
        }
    }

    /** May be run again. */
    private void followUp() {
        if (phase() >= SKIPPED) {
            var unused = removeTickets();
        } else if (options.maxHoldNanos != Options.UNLIMITED) {
            Future<?> limit =
                    engine().scheduler().schedule(() -> takeAway(Reason.MAX_HOLD), options.maxHoldNanos - age());
            onRelease(limit, () -> {
                limit.cancel(false);
                return null;
            });
            if (phase() == RELEASED) {
                limit.cancel(false); // A blocking caller that never parked can be that quick.
            }
        }
        Wait woken = (state & WATCHED) == 0 ? null : wait;
        if (woken != null) {
            woken.wake();
            wait = null;
        }
    }

    /** Asks for one {@link Wait#wake} when the wait ends. Returns false if it has ended already. */
    boolean watch(Wait watcher) {
        wait = watcher;
        return STATE.compareAndSet(this, PENDING, WATCHED);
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
        if (phase() != FAILED) {
            return null;
        }
        synchronized (this) {
            NamedLockException failure = Objects.requireNonNull(cause).get();
            cause = () -> failure;
            return failure;
        }
    }

    // Loss

    void lose(String name, Reason reason) {
        lose(new Loss(name, reason, owner, age(), options.maxHoldNanos));
    }

    private void lose(Loss loss) {
        if (fail(loss) || shift(HELD, LOST, loss) < 0) {
            return;
        }
        if (handle != null) {
            handle.onLoss();
        }
        Sharing shared = sharing;
        if (shared != null) {
            shared.joiners().forEach(joiner -> joiner.lose(loss));
        }
        if (isReported()) {
            engine().execute(() -> reportEnd(loss.heldNanos(), loss.reason()));
        }
    }

    /** Ends the hold as lost and frees its names, without waiting for its body. */
    void takeAway(Reason reason) {
        try {
            lose(name(), reason);
            if (isLost()) {
                var unused = removeTickets();
            }
        } catch (Error e) {
            cutShort(false);
            throw e;
        }
    }

    /** Ends the hold as lost and frees the one name. Returns false if it had been released. */
    public boolean evict(Ticket ticket) {
        lose(ticket.name, Reason.EVICTED);
        var unused = engine().table().remove(ticket);
        return phase() != RELEASED;
    }

    /** The loss, if there is one. Looks at the tickets, because a loss is recorded there before it is announced. */
    public @Nullable Loss loss() {
        if (isGranted()) {
            for (Ticket ticket = first; ticket != null; ticket = ticket.sibling) {
                Reason reason = ticket.loss();
                if (reason != null) {
                    lose(ticket.name, reason);
                }
            }
            Sharing shared = sharing;
            Loss inherited = shared == null ? null : shared.takersLoss();
            if (inherited != null) {
                lose(inherited);
            }
        }
        if (!isLost()) {
            return null;
        }
        synchronized (this) {
            return (Loss) cause;
        }
    }

    /** Throws if the lock was lost, also while it is kept for a transaction after its user closed it. */
    void checkNotLost() {
        Loss loss = loss();
        if (loss != null) {
            throw loss.get();
        }
    }

    // Release

    /**
     * Adds a step to start when the names are let go for good: after every re-entry and transaction, lost or not. The step
     * must neither block nor fail, and the release waits for its future. One with the key of the last step is dropped.
     */
    public void onRelease(Object key, Supplier<@Nullable CompletableFuture<Void>> step) {
        sharing().onRelease(key, step);
    }

    /** Keeps the names until {@link #unpin()}. Returns false if they are not held. */
    boolean pin() {
        for (int now = state; (now & PHASE) == HELD; now = state) {
            if (STATE.compareAndSet(this, now, now + PIN)) {
                return true;
            }
        }
        return false;
    }

    @Nullable
    CompletableFuture<Void> unpin() {
        return letGo(false);
    }

    /** Closes the hold, and returns the store's confirmation if there is one to wait for. */
    @Nullable
    CompletableFuture<Void> release() {
        return letGo(true);
    }

    private @Nullable CompletableFuture<Void> letGo(boolean closing) {
        int before;
        int after;
        do {
            before = state;
            if (closing && (before & CLOSED) != 0) {
                return null;
            }
            after = closing ? before | CLOSED : before - PIN;
            if ((after & ~WATCHED) == (HELD | CLOSED)) {
                after = RELEASED | CLOSED;
            }
        } while (!STATE.compareAndSet(this, before, after));
        try {
            return after < PIN && (after & CLOSED) != 0 ? free() : null;
        } catch (Error e) {
            cutShort(false);
            return null;
        }
    }

    /** May be run again. */
    private @Nullable CompletableFuture<Void> free() {
        Sharing shared = sharing;
        CompletableFuture<Void> confirmed = Futures.both(shared == null ? null : shared.cleanUp(), removeTickets());
        if (shared != null) {
            confirmed = Futures.both(confirmed, shared.leaveTakers(this));
        }
        if (phase() == RELEASED && isReported()) {
            reportEnd(age(), null);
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

    // Errors

    /** Hands the hold to {@link Recovery}, without a further call. {@code byItsUser} says that nobody else will close it. */
    void cutShort(boolean byItsUser) {
        Engine engine = options.engine;
        synchronized (engine) {
            forsaken |= byItsUser;
            if (nextToRepair == null) {
                nextToRepair = engine.toRepair != null ? engine.toRepair : this;
                engine.toRepair = this;
            }
        }
    }

    void repair() {
        abort(Messages.ERROR, null);
        followUp();
        if (forsaken && handle instanceof AsyncScope body && body.isRunning()) {
            takeAway(Reason.EVICTED); // Its work may go on, and must know that it has no lock.
        }
        var unused = isClosed() ? (state < PIN ? free() : null) : forsaken ? release() : null;
    }

    // State

    private int phase() {
        return state & PHASE;
    }

    /** Moves from one phase to another, and returns the earlier word; or -1 if the hold was not in that phase. */
    private int shift(int from, int to) {
        for (int now = state; (now & PHASE) == from; now = state) {
            if (STATE.compareAndSet(this, now, (now & ~PHASE) | to)) {
                return now;
            }
        }
        return -1;
    }

    private synchronized int shift(int from, int to, Supplier<? extends NamedLockException> why) {
        int before = shift(from, to);
        if (before >= 0) {
            cause = why;
        }
        return before;
    }

    /** Whether the request is still waiting for any of its names. */
    public boolean isPending() {
        return phase() == PENDING;
    }

    /** Whether the names are granted, and neither freed nor lost. It stays true while a transaction keeps them. */
    boolean isGranted() {
        return phase() == HELD;
    }

    boolean hasFailed() {
        return phase() == FAILED;
    }

    boolean wasSkipped() {
        return phase() == SKIPPED;
    }

    boolean isLost() {
        return phase() == LOST;
    }

    boolean isClosed() {
        return (state & CLOSED) != 0;
    }

    /** Whether every name was joined by re-entry. */
    boolean isReentry() {
        return first == null;
    }

    /** Whether what the caller has read so far may be older than the lock, and that matters. */
    boolean mayFollowStaleReads() {
        Sharing shared = sharing;
        return !options.staleReadsOk
                && (shared == null
                        || shared.takers.size() < names.size()
                        || shared.takers.values().stream().anyMatch(taker -> taker.options.staleReadsOk));
    }

    /** Whether the hold's body has ended well. */
    public boolean succeeded() {
        return handle instanceof Scope scope && scope.succeeded;
    }

    /** The hold that has the ticket for a name: this one, one that it joined, or null if the name is not among these. */
    public @Nullable Hold takerOf(String name) {
        if (Collections.binarySearch(names, name) < 0) {
            return null;
        }
        Sharing shared = sharing;
        return shared == null ? this : shared.takers.getOrDefault(name, this);
    }

    @Nullable
    Ticket ticketOf(String name) {
        Hold taker = takerOf(name);
        Ticket ticket = taker == null ? null : taker.first;
        while (ticket != null && !ticket.name.equals(name)) {
            ticket = ticket.sibling;
        }
        return ticket;
    }

    synchronized Sharing sharing() {
        Sharing shared = Objects.requireNonNullElseGet(sharing, Sharing::new);
        sharing = shared;
        return shared;
    }

    /** Whether listeners hear of this hold. They don't of re-entry, nor of the library's own names. */
    boolean isReported() {
        return view != null && !isReentry();
    }

    private void reportEnd(long nanos, @Nullable Reason loss) {
        engine().listeners.tell(listener -> listener.holdEnded(view(), nanos, loss));
    }

    public ActiveRequest view() {
        return view != null ? view : new RequestView(this);
    }

    String name() {
        return names.get(0);
    }

    public String owner() {
        return owner;
    }

    public boolean contended() {
        return contended;
    }

    /** Notes that a ticket had to queue behind another. */
    public void markContended() {
        contended = true;
    }

    Engine engine() {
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
}
