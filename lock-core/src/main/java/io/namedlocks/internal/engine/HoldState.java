package io.namedlocks.internal.engine;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * The state of a {@link Hold}, in one word. It is a superclass only to save an object for each lock.
 *
 * <pre>
 * PENDING -> HELD -> RELEASED or LOST
 *         -> SKIPPED or FAILED
 * </pre>
 *
 * Beside the phase, the word says whether a waiter is to be woken, whether the user has closed the hold, and how many pins
 * it has. A pin is a re-entry or an open transaction. The names are freed by whoever makes the hold closed and unpinned.
 */
public abstract class HoldState {
    static final int PENDING = 0;
    static final int HELD = 1;
    static final int RELEASED = 2;
    static final int LOST = 3;
    static final int SKIPPED = 4;
    static final int FAILED = 5;
    static final int WATCHED = 16;
    private static final int PHASE = 7;
    private static final int CLOSED = 8;
    private static final int PIN = 32;
    private static final AtomicIntegerFieldUpdater<HoldState> STATE =
            AtomicIntegerFieldUpdater.newUpdater(HoldState.class, "state");

    private volatile int state;

    HoldState() {}

    final int phase() {
        return state & PHASE;
    }

    /** Moves from one phase to another, and returns the earlier word; or -1 if the hold was not in that phase. */
    final int shift(int from, int to) {
        for (int now = state; (now & PHASE) == from; now = state) {
            if (STATE.compareAndSet(this, now, (now & ~PHASE) | to)) {
                return now;
            }
        }
        return -1;
    }

    /** Sets {@link #WATCHED}, unless the wait is over. */
    final boolean markWatched() {
        return STATE.compareAndSet(this, PENDING, WATCHED);
    }

    /** Keeps the names until the pin is taken out. Returns false if they are not held. */
    final boolean pin() {
        for (int now = state; (now & PHASE) == HELD; now = state) {
            if (STATE.compareAndSet(this, now, now + PIN)) {
                return true;
            }
        }
        return false;
    }

    /** Closes the hold, or else takes out a pin. Returns true to the one caller that must now free the names. */
    final boolean closeOrUnpin(boolean closing) {
        int before;
        int after;
        do {
            before = state;
            if (closing && (before & CLOSED) != 0) {
                return false;
            }
            after = closing ? before | CLOSED : before - PIN;
            if ((after & ~WATCHED) == (HELD | CLOSED)) {
                after = RELEASED | CLOSED;
            }
        } while (!STATE.compareAndSet(this, before, after));
        return after < PIN && (after & CLOSED) != 0;
    }

    /** Whether the request is still waiting for any of its names. */
    public final boolean isPending() {
        return phase() == PENDING;
    }

    /** Whether the names are granted, and neither freed nor lost. It stays true while a transaction keeps them. */
    public final boolean isGranted() {
        return phase() == HELD;
    }

    final boolean wasGranted() {
        return isGranted() || isLost();
    }

    final boolean wasSkipped() {
        return phase() == SKIPPED;
    }

    final boolean isLost() {
        return phase() == LOST;
    }

    final boolean isClosed() {
        return (state & CLOSED) != 0;
    }
}
