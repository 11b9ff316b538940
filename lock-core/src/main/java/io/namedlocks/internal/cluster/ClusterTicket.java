package io.namedlocks.internal.cluster;

import io.namedlocks.LockLostException;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.engine.Ticket;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A ticket and what the store knows of it. Guarded by the {@link Node}'s monitor. */
final class ClusterTicket extends Ticket {
    enum Stage {
        /** Not yet enqueued, or removed. */
        NONE,
        /** In this node's own queue. */
        UNSENT,
        /** In a write that has not been answered; it may or may not be in the store. */
        SENT,
        /** Seen in the store. */
        QUEUED,
        GRANTED
    }

    Stage stage = Stage.NONE;

    @Nullable
    ClusterQueue queue;

    /** Whether the call that enqueued it was completed. */
    boolean accepted;

    /** Whether its removal has been asked for, even if an error cut that short. */
    volatile boolean removed;

    /** The entry's id; empty until it is first sent. */
    String id = "";

    /** The session under which it was granted. */
    volatile @Nullable Session session;

    /** The release that a caller may wait for. */
    volatile @Nullable CompletableFuture<Void> released;

    /** For "if available": how often the store has refused it although the name was available. */
    int refusals;

    /** Whether the entry still shows when it asked, although it was granted much later. */
    boolean outdated;

    /** Whether its release is sent behind its caller. Its entry says so, and may still do so for a while after this has changed. */
    boolean lazy;

    /** The tick of the {@link ReleasePolicy} in which it was enqueued. */
    int enqueuedIn;

    /** Whether it was sent ahead of its turn, with an earlier name of its hold. Until its turn, the hold does not hear of its grant. */
    boolean early;

    /** How many of its hold's later names may be sent with it. */
    int lookAhead = 1024;

    ClusterTicket(Hold hold, String name) {
        super(hold, name);
    }

    boolean isTry() {
        return hold().ifAvailable();
    }

    boolean isThief() {
        return hold().steals();
    }

    @Override
    public LockLostException.@Nullable Reason loss() {
        Session granted = session;
        LockLostException.Reason recorded = super.loss();
        return recorded == null && granted != null && !granted.isValid()
                ? LockLostException.Reason.LEASE_EXPIRED
                : recorded;
    }

    /** Makes an early ticket, which has left its queue, as it was before it was sent. Its hold will look less far ahead. */
    void forget() {
        stage = Stage.NONE;
        queue = null;
        accepted = false;
        early = false;
        outdated = false;
        id = "";
        session = null;
        lookAhead = 1;
        grant(0);
    }
}
