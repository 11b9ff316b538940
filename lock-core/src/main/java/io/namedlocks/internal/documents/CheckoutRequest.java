package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.store.Entry;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one call asks for.
 *
 * @param checkoutId the id that a new lock gets, by which the call knows its own edit after a doubt
 * @param term the expiry that was asked for, in milliseconds, or {@link Checkout#ENDLESS} if none was
 * @param defaultTerm the expiry where neither the call nor the lock has one
 */
record CheckoutRequest(
        String id,
        LockUser user,
        String checkoutId,
        List<LockHolder> holders,
        long term,
        long defaultTerm,
        @Nullable VersionCheck check) {

    static CheckoutRequest of(String id, LockUser user, DocumentLockOptions options, long defaultTerm) {
        return new CheckoutRequest(
                id,
                user,
                UUID.randomUUID().toString(),
                options.holdersFor(user),
                options.expiry().map(Duration::toMillis).orElse(Checkout.ENDLESS),
                defaultTerm,
                options.versionCheck().orElse(null));
    }

    /** Whether the caller may renew this lock. One that it has just taken for others counts. */
    boolean owns(Checkout checkout) {
        return checkout.id().equals(checkoutId) || checkout.isHeldBy(user);
    }

    /** The renewal of a lock, or a new one in place of none. */
    Checkout grant(@Nullable Checkout held, long now) {
        Checkout base = held != null
                ? held
                : new Checkout(checkoutId, holders, user.name(), now, Checkout.ENDLESS, Entry.NEVER);
        long lasting = base.term() != Checkout.ENDLESS ? base.term() : defaultTerm;
        return base.renewed(now, term != Checkout.ENDLESS ? term : lasting);
    }

    void verify() {
        if (check != null) {
            check.verify(id);
        }
    }
}
