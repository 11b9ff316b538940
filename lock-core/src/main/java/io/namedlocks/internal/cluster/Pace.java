package io.namedlocks.internal.cluster;

import io.namedlocks.internal.cluster.Node.Alarm;
import io.namedlocks.store.Edit;
import io.namedlocks.store.WriteReply;
import java.util.List;

/**
 * Decides when the {@link Writer}'s next write may leave. A distant store that takes writes in order gets several at a time, or each
 * request would wait out another's round trip before its own. They leave spaced apart, since in a burst each would wait for all
 * the others, at the store and on the way back. Guarded by the {@link Node}'s monitor.
 */
final class Pace {
    /** More would be too small for a node that is short of processor time. */
    private static final int MAX_IN_FLIGHT = 8;

    /** Below this round trip, fuller writes gain more than earlier ones. */
    private static final long DISTANT = Timing.millis(1) / 2;

    private final Node node;
    private final Alarm alarm;

    /** The least time between two writes in flight; 0 if only one may be. */
    private long spacing;

    /** How many editors the next write waits for, and until when. */
    private int expected;

    private long expectedUntil;

    /** Runs {@code waitEnded} under the monitor when a write that was held back may leave. */
    Pace(Node node, Runnable waitEnded) {
        this.node = node;
        this.alarm = new Alarm(node, waitEnded);
    }

    /** Whether a write takes about as long as a few hand-offs between threads, as on a Redis close by. */
    boolean isQuick() {
        return node.store.pipelinesWrites() && spacing == 0;
    }

    boolean hasRoomBeside(int inFlight) {
        return inFlight < (spacing == 0 ? 1 : MAX_IN_FLIGHT);
    }

    /** Whether a write for this many editors is to wait for more. */
    boolean holdsBack(int due) {
        if (due < expected) {
            long now = node.scheduler.nanoTime();
            if (now - expectedUntil < 0) {
                alarm.setFor(expectedUntil, now);
                return true;
            }
        }
        expected = 0;
        return false;
    }

    void sent(long at) {
        if (spacing > 0) {
            expected = Writer.MAX_EDITS;
            expectedUntil = at + spacing;
        }
    }

    void answered(long sentAt, List<Edit> edits, WriteReply reply, int due) {
        long now = node.scheduler.nanoTime();
        long roundTrip = now - sentAt;
        if (!node.store.pipelinesWrites()) {
            // Callers that have just got a free name often come straight back for another. If the next write left
            // without them, they would wait out its round trip before their own, time after time.
            int granted = freeNamesTaken(edits, reply);
            expected = granted > 1 ? Math.min(due + granted, Writer.MAX_EDITS) : 0;
            expectedUntil = now + Math.min(roundTrip / 4, Timing.RIDE);
        } else if (roundTrip >= DISTANT) {
            spacing = Math.min(roundTrip / (2 * MAX_IN_FLIGHT), Timing.RIDE);
        } else {
            reset();
        }
    }

    private static int freeNamesTaken(List<Edit> edits, WriteReply reply) {
        int taken = 0;
        for (int i = 0; i < edits.size(); i++) {
            if (edits.get(i).isLonePut()
                    && reply.results().get(i).record().entries().size() == 1) {
                taken++;
            }
        }
        return taken;
    }

    /** Goes back to one write at a time, which leaves at once. */
    void reset() {
        spacing = 0;
        expected = 0;
    }
}
