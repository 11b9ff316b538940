package io.namedlocks.internal.engine;

import io.namedlocks.LockInfo;
import io.namedlocks.LockLostException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One request's place in one name's queue. A {@link LockTable} changes it under its own lock, and makes the calls that
 * reach the {@link Hold} only after leaving that lock.
 */
public class Ticket {
    final Hold hold;
    final String name;

    /** The ticket for the hold's next name. */
    @Nullable
    Ticket sibling;

    /** Published by the table's lock or by the hold's change of phase. */
    private long token;

    private volatile LockLostException.@Nullable Reason loss;

    protected Ticket(Hold hold, String name) {
        this.hold = hold;
        this.name = name;
    }

    public final Hold hold() {
        return hold;
    }

    public final String name() {
        return name;
    }

    /** How many holders of the name the request accepts; see {@link GrantRule}. */
    public final int permits() {
        return hold.options.permitsOf(name);
    }

    /** How many may wait for the name on this node, for the request still to join them. */
    public final int maxWaiters() {
        return hold.options.maxWaiters;
    }

    /** The ticket for the hold's next name. */
    public final @Nullable Ticket next() {
        return sibling;
    }

    /** The fencing token, or 0 until the ticket is granted. */
    public final long token() {
        return token;
    }

    /** Records the grant. */
    public final void grant(long token) {
        this.token = token;
    }

    /** Records the loss, so that the holder can see it before anybody else is granted. */
    public final void revoke(LockLostException.Reason reason) {
        loss = reason;
    }

    /** Why the grant no longer counts, or null while it does. */
    public LockLostException.@Nullable Reason loss() {
        return loss;
    }

    /** Tells the hold that this queued ticket was granted. */
    public final void announceGrant() {
        hold.resume(this);
    }

    /** Tells the hold that this queued "if available" ticket is not granted. */
    public final void announceSkip() {
        hold.skip();
    }

    /** Tells the hold that {@link #maxWaiters()} already wait. */
    public final void announceRefusal() {
        hold.fail(() -> Messages.queueFull(this));
    }

    /** Tells the hold that this ticket was revoked. */
    public final void announceLoss() {
        hold.lose(name, Objects.requireNonNull(loss));
    }

    /** The ticket as a query shows it. */
    public final LockInfo info() {
        return new LockInfo(
                name,
                GrantRule.modeOf(permits()),
                hold.engine().nodeName(),
                hold.owner(),
                hold.since(),
                token,
                permits());
    }
}
