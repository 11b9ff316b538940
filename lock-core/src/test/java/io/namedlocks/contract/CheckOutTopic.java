package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

/** Locking, renewing, expiry, unlocking and breaking. */
abstract class CheckOutTopic extends DocumentTopic {
    @Test
    void givesAFreeDocumentToTheCallerAndTellsOthersWhoHasItAndSinceWhen() {
        assertThat(onA().holders(DOC)).isEmpty();
        Instant before = Instant.now().minusSeconds(1);
        DocumentLockResult mine = onA().lock(DOC, ALICE);
        assertThat(mine.acquired()).isTrue();
        assertThat(mine.lock().holders()).containsExactly(LockHolder.user("alice"));
        assertThat(mine.lock().since()).isBetween(before, Instant.now().plusSeconds(1));
        assertThat(mine.lock().expiresAt()).isNull();
        assertThat(mine.lock().provisional()).isFalse();
        assertThat(onB().lock(DOC, BOB)).isEqualTo(new DocumentLockResult(false, mine.lock()));
        assertThat(onB().lock(DOC, ADMIN).acquired()).isFalse();
        assertThat(onB().find(DOC)).contains(mine.lock());
    }

    @Test
    void exactlyOneOfFiftyRacingUsersWins() {
        for (DocumentLockOptions options : List.of(OPTIONS, OPTIONS.unchangedSince(1, () -> 1))) {
            CyclicBarrier start = new CyclicBarrier(50);
            List<CompletableFuture<DocumentLockResult>> racers = new ArrayList<>();
            for (int i = 0; i < 50; i++) {
                DocumentLocks docs = node(i).documents();
                LockUser user = LockUser.of("user-" + i);
                racers.add(onThread("racer", () -> {
                    start.await();
                    return docs.lock(DOC, user, options);
                }));
            }
            List<DocumentLockResult> results = racers.stream().map(Waits::done).toList();
            assertThat(results).filteredOn(DocumentLockResult::acquired).hasSize(1);
            List<String> winner = onB().holders(DOC);
            assertThat(results).allMatch(result -> result.lock().holderNames().equals(winner));
            onA().unlock(DOC, LockUser.of(winner.get(0)));
        }
    }

    @Test
    void renewalLeavesTheHoldersAndTheStartAndMovesTheExpiry() {
        DocumentLock first = onA().lock(DOC, ALICE, FOR_EDITORS.expiresAfter(Duration.ofHours(1)))
                .lock();
        assertThat(first.expiresAt()).isEqualTo(first.since().plus(Duration.ofHours(1)));
        DocumentLockResult renewed =
                onB().lock(DOC, ALICE, OPTIONS.holders(LockHolder.user("bob")).expiresAfter(Duration.ofHours(2)));
        assertThat(renewed.acquired()).isTrue();
        assertThat(renewed.lock().holders()).isEqualTo(first.holders());
        assertThat(renewed.lock().since()).isEqualTo(first.since());
        assertThat(renewed.lock().expiresAt()).isAfterOrEqualTo(first.since().plus(Duration.ofHours(2)));
        eventually(() -> assertThat(onA().lock(DOC, ALICE).lock().expiresAt())
                .isAfter(renewed.lock().expiresAt()));
    }

    @Test
    void judgesMembershipAtEachCall() {
        onA().lock(DOC, ALICE, FOR_EDITORS);
        assertCanSave(onB(), BOB.inGroups("editors"));
        LockUser formerEditor = LockUser.of("alice");
        assertCannotSave(onA(), formerEditor, NotHolderException.class);
        assertThat(onA().lock(DOC, formerEditor).acquired()).isFalse();
        onB().unlock(DOC, BOB.inGroups("editors"));
        assertThat(onA().find(DOC)).isEmpty();
        assertThat(events).isEmpty();
    }

    @Test
    void keepsAUserApartFromAGroupOfTheSameName() {
        onA().lock(DOC, ALICE, OPTIONS.holders(LockHolder.user("alice"), LockHolder.group("editors")));
        assertThat(onB().holders(DOC)).containsExactly("alice", "editors");
        for (LockUser namesake : List.of(LockUser.of("editors"), BOB.inGroups("alice"), LockUser.of("Alice"))) {
            assertThat(onB().lock(DOC, namesake).acquired()).isFalse();
            assertCannotSave(onB(), namesake, NotHolderException.class);
        }
    }

    @Test
    void locksOnBehalfOfOthers() {
        DocumentLockResult result =
                onA().lock(DOC, ALICE, OPTIONS.holders(LockHolder.user("bob")).unchangedSince(1, () -> 1));
        assertThat(result.acquired()).isTrue();
        assertThat(result.lock().lockedBy()).isEqualTo("alice");
        assertCannotSave(onA(), ALICE, NotHolderException.class);
        assertCanSave(onB(), BOB);
    }

    @Test
    void anExpiredLockIsFreeAndIsSwept() {
        nodes.configure(builder -> builder.documentExpiry(SHORT));
        DocumentLock lock = onA().lock(DOC, ALICE).lock();
        assertThat(lock.expiresAt()).isEqualTo(lock.since().plus(SHORT));
        eventually(() -> assertThat(onB().find(DOC)).isEmpty());
        assertThat(onB().list("", 10).locks()).isEmpty();
        assertCannotSave(onA(), ALICE, NotHolderException.class);
        assertThat(onB().lock(DOC, BOB).lock().holderNames()).containsExactly("bob");
        eventually(() -> assertThat(stored()).isEmpty());
    }

    @Test
    void aStrangerCannotUnlockAndAFreeDocumentNeedsNoUnlocking() {
        onB().unlock(DOC, BOB);
        onB().unlock(DOC, ADMIN);
        DocumentLock lock = onA().lock(DOC, ALICE).lock();
        assertThatThrownBy(() -> onB().unlock(DOC, BOB))
                .isInstanceOfSatisfying(
                        NotHolderException.class, e -> assertThat(e.lock()).contains(lock))
                .hasMessageContainingAll(DOC, "bob", "alice");
        onB().unlock(DOC, ALICE.withBreakRights());
        assertThat(stored()).isEmpty();
        assertThat(events).isEmpty();
    }

    @Test
    void aBreakIsPublishedAndTheFormerHoldersSaveIsRefused() {
        nodes.configure(builder -> builder.documentListener(event -> {
            throw new IllegalStateException("A listener's failure is its own");
        }));
        DocumentLock lock = onA().lock(DOC, ALICE).lock();
        assertCannotSave(onB(), ADMIN, NotHolderException.class);
        onB().unlock(DOC, ADMIN);
        assertThat(events).containsExactly(new DocumentLockEvent.Broken(lock, ADMIN));
        assertCannotSave(onA(), ALICE, NotHolderException.class);
        assertThat(stored()).isEmpty();
    }

    @Test
    void anInterruptedThreadCanStillUnlock() {
        DocumentLocks docs = onA();
        docs.lock(DOC, ALICE);
        assertThat(done(onThread("interrupted", () -> {
                    Thread.currentThread().interrupt();
                    docs.unlock(DOC, ALICE);
                    return Thread.interrupted();
                })))
                .isTrue();
        assertThat(onB().find(DOC)).isEmpty();
    }

    @Test
    void aChangedDocumentGetsNoLock() {
        assertThatThrownBy(() -> onA().lock(DOC, ALICE, OPTIONS.unchangedSince(3, () -> 4)))
                .isInstanceOfSatisfying(
                        DocumentChangedException.class,
                        e -> assertThat(e.currentVersion()).isEqualTo(4))
                .hasMessageContainingAll(DOC, "3", "4");
        assertThat(stored()).isEmpty();
        RuntimeException unreadable = new IllegalStateException("no such document");
        assertThatThrownBy(() -> onA().lock(DOC, ALICE, OPTIONS.unchangedSince(3, () -> {
                    throw unreadable;
                })))
                .isSameAs(unreadable);
        assertThat(stored()).isEmpty();
    }

    @Test
    void aMismatchKeepsTheLockThatWasThereAndComesSecondToSomebodyHavingIt() {
        DocumentLock lock = onA().lock(DOC, ALICE).lock();
        DocumentLockOptions stale = OPTIONS.unchangedSince(3, () -> 4).expiresAfter(SHORT);
        assertThatThrownBy(() -> onB().lock(DOC, ALICE, stale)).isInstanceOf(DocumentChangedException.class);
        assertThat(onB().lock(DOC, BOB, stale)).isEqualTo(new DocumentLockResult(false, lock));
    }

    @Test
    void nobodyComesBetweenTheVersionCheckAndTheLock() {
        List<Boolean> bobGotIt = new ArrayList<>();
        DocumentLockResult result = onA().lock(DOC, ALICE, OPTIONS.unchangedSince(3, () -> {
            bobGotIt.add(onB().lock(DOC, BOB).acquired());
            return 3L;
        }));
        assertThat(result.acquired()).isTrue();
        assertThat(bobGotIt).containsExactly(false);
    }

    @Test
    void aStaleTabDoesNotTakeBackTheLockOfAnotherTab() {
        assertThatThrownBy(() -> onA().lock(DOC, ALICE, OPTIONS.unchangedSince(3, () -> {
                    assertThat(onB().lock(DOC, ALICE, OPTIONS.unchangedSince(4, () -> 4))
                                    .acquired())
                            .isTrue();
                    return 4;
                })))
                .isInstanceOf(DocumentChangedException.class);
        assertCanSave(onB(), ALICE);
    }
}
