package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.store.Entry;
import java.time.Instant;
import java.util.List;

/**
 * One spell of holding a document.
 *
 * @param id tells it from every other; renewals keep it
 * @param term the milliseconds that a renewal gives unless it asks for others, or {@link #ENDLESS}
 * @param expiresAt epoch milliseconds, or {@link Entry#NEVER}
 */
record Checkout(String id, List<LockHolder> holders, String lockedBy, long since, long term, long expiresAt) {
    static final long ENDLESS = 0;

    /** The same spell, lasting {@code newTerm} from now. */
    Checkout renewed(long now, long newTerm) {
        return new Checkout(id, holders, lockedBy, since, newTerm, newTerm == ENDLESS ? Entry.NEVER : now + newTerm);
    }

    boolean hasExpired(long now) {
        return expiresAt != Entry.NEVER && expiresAt <= now;
    }

    boolean isHeldBy(LockUser user) {
        return holders.stream().anyMatch(holder -> holder.includes(user));
    }

    DocumentLock persistent(String document) {
        return shown(document, false, 0);
    }

    DocumentLock shown(String document, boolean provisional, long token) {
        Instant end = expiresAt == Entry.NEVER ? null : Instant.ofEpochMilli(expiresAt);
        return new DocumentLock(document, holders, lockedBy, Instant.ofEpochMilli(since), end, provisional, token);
    }
}
