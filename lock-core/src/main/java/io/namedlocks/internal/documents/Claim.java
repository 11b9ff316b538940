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
 * @param wish what to ask of the store
 * @param overPersistent whether it stands in for the renewal of a persistent lock, which only the store can unlock
 * @param guard keeps renewals and unlocks away from a promotion; the same for each renewal of a claim
 */
record Claim(CheckoutRequest wish, Checkout checkout, long renewedAt, boolean overPersistent, ReentrantLock guard) {
    static Claim of(CheckoutRequest asked, @Nullable Checkout known, Scheduler clock) {
        return of(
                asked,
                asked.check(),
                asked.grant(known, clock.currentTimeMillis()),
                known != null,
                new ReentrantLock(),
                clock);
    }

    Claim renewed(CheckoutRequest asked, Scheduler clock) {
        VersionCheck check = asked.check() != null ? asked.check() : wish.check();
        return of(wish, check, asked.grant(checkout, clock.currentTimeMillis()), overPersistent, guard, clock);
    }

    private static Claim of(
            CheckoutRequest first,
            @Nullable VersionCheck check,
            Checkout granted,
            boolean overPersistent,
            ReentrantLock guard,
            Scheduler clock) {
        CheckoutRequest wish = new CheckoutRequest(
                first.id(),
                first.user(),
                first.checkoutId(),
                granted.holders(),
                granted.term(),
                first.defaultTerm(),
                check);
        return new Claim(wish, granted, clock.nanoTime(), overPersistent, guard);
    }

    boolean hasExpired(Scheduler clock) {
        return checkout.term() != Checkout.ENDLESS
                && TimeUnit.NANOSECONDS.toMillis(clock.nanoTime() - renewedAt) >= checkout.term();
    }

    DocumentLock lock() {
        return checkout.shown(wish.id(), true, 0);
    }
}
