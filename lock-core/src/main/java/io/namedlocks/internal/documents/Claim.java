package io.namedlocks.internal.documents;

import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.internal.time.Scheduler;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A provisional lock. Its expiry runs on this node's monotonic clock, and its promotion counts as a renewal.
 *
 * @param first the request that made it
 * @param check the last version check that it was given
 * @param overPersistent whether it stands in for the renewal of a persistent lock, which only the store can unlock
 * @param guard keeps renewals and unlocks away from a promotion; the same for each renewal of a claim
 */
record Claim(
        CheckoutRequest first,
        @Nullable VersionCheck check,
        Checkout checkout,
        long renewedAt,
        boolean overPersistent,
        ReentrantLock guard) {
    static Claim of(CheckoutRequest request, @Nullable Checkout known, Scheduler clock) {
        Checkout granted = request.grant(known, clock.currentTimeMillis());
        return new Claim(request, request.check(), granted, clock.nanoTime(), known != null, new ReentrantLock());
    }

    Claim renewed(CheckoutRequest request, Scheduler clock) {
        VersionCheck latest = request.check() != null ? request.check() : check;
        Checkout granted = request.grant(checkout, clock.currentTimeMillis());
        return new Claim(first, latest, granted, clock.nanoTime(), overPersistent, guard);
    }

    /** What to ask of the store. */
    CheckoutRequest promotion() {
        return new CheckoutRequest(
                first.id(),
                first.user(),
                first.checkoutId(),
                checkout.holders(),
                checkout.term(),
                first.defaultTerm(),
                check);
    }

    boolean hasExpired(Scheduler clock) {
        return checkout.term() != Checkout.ENDLESS
                && TimeUnit.NANOSECONDS.toMillis(clock.nanoTime() - renewedAt) >= checkout.term();
    }

    DocumentLock lock() {
        return checkout.shown(first.id(), true, 0);
    }
}
