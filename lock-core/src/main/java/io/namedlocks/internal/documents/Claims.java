package io.namedlocks.internal.documents;

import io.namedlocks.LockAbortedException;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockListener.Outcome;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.internal.documents.CheckoutAttempt.Answer;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.internal.time.Upkeep;
import io.namedlocks.spi.LockNames;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * This node's provisional locks. A claim is promoted in the background, or sooner by any call that wants to change its
 * document. It is replaced or removed only under its guard.
 */
final class Claims {
    private static final int MAX_CLAIMS = 10_000;

    private final Map<String, Claim> claims = new ConcurrentHashMap<>();
    private final AtomicBoolean promoting = new AtomicBoolean();
    private final Engine engine;
    private final DocumentRecords records;
    private final DocumentListeners listeners;
    private final Upkeep promotions;

    Claims(Engine engine, DocumentRecords records, DocumentListeners listeners) {
        this.engine = engine;
        this.records = records;
        this.listeners = listeners;
        this.promotions = new Upkeep(
                engine.scheduler(),
                DocumentRecords.RETRY,
                () -> engine.execute(this::promoteAll),
                () -> !claims.isEmpty() && !engine.isClosed());
    }

    Optional<DocumentLock> find(String id) {
        return Optional.ofNullable(claims.get(id))
                .filter(claim -> !claim.hasExpired(engine.scheduler()))
                .map(Claim::lock);
    }

    /** Makes or renews a claim, unless the document is known to be somebody else's. */
    Answer claim(CheckoutRequest request) {
        while (true) {
            Checkout known = records.known.of(request.id());
            if (known != null && !request.owns(known)) {
                return Answer.refused(known.persistent(request.id()));
            }
            Optional<Answer> renewal = guarded(request.id(), claim -> renew(claim, request));
            if (renewal.isPresent()) {
                return renewal.get();
            }
            if (claims.size() >= MAX_CLAIMS) {
                throw new LockUnavailableException("Document " + LockNames.quote(request.id())
                        + " was not locked: this node has " + MAX_CLAIMS + " provisional locks, which is the limit");
            }
            request.verify();
            Claim claim = Claim.of(request, known, engine.scheduler());
            if (claims.putIfAbsent(request.id(), claim) == null) {
                promotions.start();
                return new Answer(Outcome.PROVISIONAL, claim.lock());
            }
        }
    }

    private Answer renew(Claim claim, CheckoutRequest request) {
        if (!request.owns(claim.checkout())) {
            return Answer.refused(claim.lock());
        }
        request.verify();
        Claim renewed = claim.renewed(request, engine.scheduler());
        claims.put(request.id(), renewed);
        return new Answer(Outcome.PROVISIONAL, renewed.lock());
    }

    /** Unlocks or breaks a claim without the store. Empty if there is none, or a persistent lock lies under it. */
    Optional<Outcome> withdraw(String id, LockUser user) {
        Optional<DocumentLock> withdrawn = guarded(id, claim -> {
            Unlocking.breaks(user, claim.lock());
            return !claim.overPersistent() && claims.remove(id, claim) ? claim.lock() : null;
        });
        withdrawn
                .filter(lock -> !lock.isHeldBy(user))
                .ifPresent(lock -> listeners.publish(new DocumentLockEvent.Broken(lock, user)));
        return withdrawn.map(lock -> lock.isHeldBy(user) ? Outcome.RELEASED : Outcome.BROKEN);
    }

    /** Promotes or drops the document's claim, if it has one. Throws if the store does not answer; the claim then stays. */
    void settle(String id) {
        if (claims.containsKey(id)) {
            records.probe(id); // So that nobody waits at the guard for a store that is away.
            guarded(id, claim -> {
                        DocumentLockEvent event = promote(claim);
                        claims.remove(id);
                        return event;
                    })
                    .ifPresent(listeners::publish);
        }
    }

    private DocumentLockEvent promote(Claim claim) {
        try {
            Answer answer = CheckoutAttempt.take(records, claim.promotion());
            return answer.acquired()
                    ? new DocumentLockEvent.Promoted(answer.lock())
                    : new DocumentLockEvent.Conflict(claim.lock(), answer.lock(), null);
        } catch (RuntimeException failure) {
            if (DocumentRecords.isOutage(failure)) {
                throw failure;
            }
            return new DocumentLockEvent.Conflict(claim.lock(), null, failure);
        }
    }

    private <T> Optional<T> guarded(String id, Function<Claim, @Nullable T> action) {
        for (Claim seen = claims.get(id); seen != null; seen = claims.get(id)) {
            seen.guard().lock();
            try {
                if (seen.hasExpired(engine.scheduler())) {
                    claims.remove(id, seen);
                } else if (seen.equals(claims.get(id))) {
                    return Optional.ofNullable(action.apply(seen));
                }
            } finally {
                seen.guard().unlock();
            }
        }
        return Optional.empty();
    }

    private void promoteAll() {
        if (promoting.compareAndSet(false, true)) {
            try {
                settleAll();
            } finally {
                promoting.set(false);
            }
        }
    }

    private void settleAll() {
        try {
            claims.keySet().forEach(this::settle);
        } catch (LockStoreException away) {
            DocumentListeners.LOG.log(Level.DEBUG, "Provisional locks can't be promoted yet", away);
        }
    }

    void clear() {
        claims.clear();
    }

    /** Promotes what it can, and drops the rest, which would be lost unseen. */
    void close() {
        settleAll();
        for (String id : claims.keySet()) {
            LockAbortedException why = new LockAbortedException("The registry closed before the store answered", null);
            guarded(id, claim -> claims.remove(id))
                    .ifPresent(claim -> listeners.publish(new DocumentLockEvent.Conflict(claim.lock(), null, why)));
        }
    }

    /**
     * A provisional lock. Its expiry runs on this node's monotonic clock, and its promotion counts as a renewal.
     *
     * @param first the request that made it
     * @param check the last version check that it was given
     * @param overPersistent whether it stands in for the renewal of a persistent lock, which only the store can unlock
     * @param guard keeps renewals and unlocks away from a promotion; the same for each renewal of a claim
     */
    private record Claim(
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
}
