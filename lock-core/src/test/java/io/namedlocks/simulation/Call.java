package io.namedlocks.simulation;

import io.namedlocks.HeldLock;
import io.namedlocks.spi.ActiveRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.extractor.Extractors;

/** One random request of a simulation, and what has become of it. */
final class Call {
    enum Kind {
        WAIT,
        IF_AVAILABLE,
        STEAL
    }

    final String id;
    final SimulatedNode node;
    final List<String> names;
    final int permits;
    final Kind kind;
    final long madeAt;

    /** The engine's side of the request; null if it was settled on the spot. */
    ActiveRequest request;

    CompletableFuture<?> future;
    HeldLock lock;

    /** Whether anything else has been in the way of its names. */
    boolean rivalled;

    Call(String id, SimulatedNode node, List<String> names, int permits, Kind kind) {
        this.id = id;
        this.node = node;
        this.names = names;
        this.permits = permits;
        this.kind = kind;
        this.madeAt = node.world.now();
    }

    boolean waits() {
        return request != null && request.isWaiting();
    }

    /** It may have taken the entry back: that for a later name which was sent ahead, or that of an attempt which has to ask. */
    boolean waitsWith(String entryId) {
        return waits()
                && ((names.size() == 1 && kind != Kind.IF_AVAILABLE)
                        || node.locks.engine().table().tickets().stream()
                                .anyMatch(ticket ->
                                        entryId.equals(Extractors.byName("id").apply(ticket))
                                                && ticket.hold().owner().equals(id)
                                                && ticket.equals(ticket.hold().awaited())));
    }

    boolean holds() {
        return lock != null && lock.isHeld();
    }

    boolean conflictsWith(Call other, String name) {
        return other != this && names.contains(name) && (permits == 1 || other.permits == 1);
    }

    @Override
    public String toString() {
        return id + " (" + node.name + " " + kind + " " + permits + " " + names + ")";
    }
}
