package io.namedlocks.documents;

import io.namedlocks.spi.LockNames;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A document's lock as it stood at one moment.
 *
 * @param id the document
 * @param holders who may write, renew and unlock; at least one
 * @param lockedBy the name of the user who took the lock
 * @param since when it was taken, on the store's clock; a renewal does not move it
 * @param expiresAt when it ends unless it is renewed, or null if never
 * @param provisional whether it is only this node's claim; its times are then on this node's clock
 * @param token inside {@link DocumentLocks#write}, a fencing token above that of each earlier save of the document by
 *     another call or transaction; elsewhere zero
 */
public record DocumentLock(
        String id,
        List<LockHolder> holders,
        String lockedBy,
        Instant since,
        @Nullable Instant expiresAt,
        boolean provisional,
        long token)
        implements Serializable {
    /** Copies the holders. */
    public DocumentLock {
        holders = List.copyOf(holders);
    }

    /** The holders' names, users and groups alike. */
    public List<String> holderNames() {
        return holders.stream().map(LockHolder::name).toList();
    }

    /** Whether the user is a holder, by name or through a group. */
    public boolean isHeldBy(LockUser user) {
        return holders.stream().anyMatch(holder -> holder.includes(user));
    }

    @Override
    public String toString() {
        return (provisional ? "provisional " : "") + "lock on document " + LockNames.quote(id) + ", held by "
                + holders.stream().map(LockHolder::toString).collect(Collectors.joining(", ")) + " since " + since;
    }
}
