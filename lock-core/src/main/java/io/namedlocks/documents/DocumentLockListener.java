package io.namedlocks.documents;

import java.util.List;

/** Hears what happens to document locks on this node, from any thread. What it throws is logged and goes no further. */
@FunctionalInterface
public interface DocumentLockListener {
    /** The calls whose outcomes are reported. */
    enum Operation {
        /** {@code lock} and {@code lockProvisional}. */
        LOCK,
        /** {@code write}. */
        WRITE,
        /** {@code unlock}. */
        UNLOCK;

        /** The ways in which it can end. */
        public List<Outcome> outcomes() {
            return switch (this) {
                case LOCK ->
                    List.of(
                            Outcome.ACQUIRED,
                            Outcome.RENEWED,
                            Outcome.PROVISIONAL,
                            Outcome.REFUSED,
                            Outcome.CHANGED,
                            Outcome.ERROR);
                case WRITE -> List.of(Outcome.SAVED, Outcome.REFUSED, Outcome.CHANGED, Outcome.ERROR);
                case UNLOCK -> List.of(Outcome.RELEASED, Outcome.BROKEN, Outcome.FREE, Outcome.REFUSED, Outcome.ERROR);
            };
        }
    }

    /** How a call ended. */
    enum Outcome {
        /** A new persistent lock was taken. */
        ACQUIRED,
        /** The caller's persistent lock was renewed. */
        RENEWED,
        /** A provisional lock was given. */
        PROVISIONAL,
        /** The save ran and returned. */
        SAVED,
        /** A holder unlocked the document. */
        RELEASED,
        /** Other people's lock was broken. */
        BROKEN,
        /** There was nothing to unlock. */
        FREE,
        /** Somebody else has the document, or the caller does not. */
        REFUSED,
        /** The version check failed. */
        CHANGED,
        /** The store, the wait or the caller's own code failed. */
        ERROR
    }

    /** A lock was broken, promoted or dropped. */
    void onEvent(DocumentLockEvent event);

    /** A call with valid arguments has ended. */
    default void callEnded(Operation operation, Outcome outcome) {}
}
