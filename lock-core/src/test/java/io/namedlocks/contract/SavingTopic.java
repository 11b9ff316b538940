package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockOptions;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.documents.LockUser;
import io.namedlocks.documents.NotHolderException;
import io.namedlocks.documents.VersionCheck;
import io.namedlocks.spi.LockEngine;
import io.namedlocks.spi.TransactionLocks;
import io.namedlocks.spi.Transactions;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What may and may not come between a save's check and its commit. */
abstract class SavingTopic extends DocumentTopic {
    private static final DocumentLockOptions BRIEFLY = OPTIONS.expiresAfter(Duration.ofMillis(1));

    private final CompletableFuture<Object> end = new CompletableFuture<>();

    @Test
    void passesOnTheSavesFailureAndKeepsTheLock() {
        assertCannotSave(onA(), ALICE, NotHolderException.class);
        onA().lock(DOC, ALICE);
        IOException full = new IOException("disk full");
        assertThatThrownBy(() -> onA().write(DOC, ALICE, lock -> {
                    throw full;
                }))
                .isSameAs(full);
        assertThat(stored()).hasSize(1);
        assertCanSave(onB(), ALICE);
    }

    @Test
    void runsOneSaveAtATimeWithRisingTokens() {
        onA().lock(DOC, ALICE, FOR_EDITORS);
        AtomicInteger inside = new AtomicInteger();
        List<Long> tokens = new CopyOnWriteArrayList<>();
        List<CompletableFuture<Integer>> saves = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            DocumentLocks docs = node(i).documents();
            LockUser editor = LockUser.of("editor-" + i).inGroups("editors");
            saves.add(onThread(
                    "saves",
                    () -> docs.write(DOC, editor, lock -> {
                        inside.incrementAndGet();
                        tokens.add(lock.token());
                        assertThat(docs.lock(DOC, editor).acquired()).isTrue();
                        return inside.getAndDecrement();
                    })));
        }
        assertThat(saves.stream().map(Waits::done)).containsOnly(1);
        assertThat(tokens).isSorted().doesNotHaveDuplicates().allMatch(token -> token > 0);
    }

    @Test
    void theSecondTabFindsTheDocumentChanged() {
        onA().lock(DOC, ALICE);
        AtomicInteger version = new AtomicInteger(1);
        VersionCheck read = VersionCheck.unchangedSince(1, version::get);
        var second = onA().write(DOC, ALICE, read, lock -> {
            CompletableFuture<Integer> tab =
                    onThread("tab", () -> onB().write(DOC, ALICE, read, same -> version.incrementAndGet()));
            awaitQueued(1);
            version.incrementAndGet();
            return List.of(tab);
        });
        assertThat(failure(second.get(0))).isInstanceOf(DocumentChangedException.class);
        assertThat(version).hasValue(2);
        assertThat(onB().holders(DOC)).containsExactly("alice");
    }

    @Test
    void aBreakWaitsForTheSaveWhileLockAndStrangersDoNot() {
        onA().lock(DOC, ALICE);
        CompletableFuture<String> save = slowSave(onA(), ALICE, end);
        CompletableFuture<?> breaking = unlockInTurn(ADMIN, 1);
        CompletableFuture<?> lateSave = onThread("late", () -> onB().write(DOC, ALICE, DocumentLock::id));
        awaitQueued(2);
        assertThat(onB().lock(DOC, BOB).acquired()).isFalse();
        assertThat(onB().lock(DOC, ALICE).acquired()).isTrue();
        assertCannotSave(onB(), BOB, NotHolderException.class);
        assertThat(b().query().held()).isEmpty();
        assertThat(events).isEmpty();
        end.complete(true);
        assertThat(done(save)).isEqualTo("saved");
        done(breaking);
        assertThat(failure(lateSave)).isInstanceOf(NotHolderException.class);
        assertThat(events(DocumentLockEvent.Broken.class)).hasSize(1);
    }

    @Test
    void aBreakThatHasWaitedDoesNotHitTheNextHolder() {
        onA().lock(DOC, ALICE);
        var breaking = onA().write(DOC, ALICE, lock -> {
            CompletableFuture<?> waiting = unlockInTurn(ADMIN, 1);
            onA().unlock(DOC, ALICE);
            onA().lock(DOC, ALICE, OPTIONS.holders(LockHolder.user("bob")));
            return List.of(waiting);
        });
        done(breaking.get(0));
        assertThat(onB().holders(DOC)).containsExactly("bob");
        assertThat(events).isEmpty();
    }

    @Test
    void neitherExpiryNorItsSweepFreesADocumentThatIsBeingSaved() {
        onA().lock(DOC, ALICE);
        CompletableFuture<String> save = slowSave(onA(), ALICE, end);
        expireAndSweep();
        assertThat(onB().lock(DOC, BOB).lock().holderNames()).containsExactly("alice");
        CompletableFuture<?> lateSave = onThread("late", () -> onA().write(DOC, ALICE, DocumentLock::id));
        awaitQueued(1);
        end.complete(true);
        assertThat(done(save)).isEqualTo("saved");
        assertThat(failure(lateSave)).isInstanceOf(NotHolderException.class);
        assertThat(onB().lock(DOC, BOB).acquired()).isTrue();
    }

    @Test
    void theProtectionLastsUntilTheCallersTransactionEnds() {
        onA().lock(DOC, ALICE);
        inTransaction(() -> {
            assertCanSave(onA(), ALICE);
            expireAndSweep();
            assertThat(onB().lock(DOC, BOB).acquired()).isFalse();
            assertCanSave(onA(), ALICE);
            assertThat(onB().lock(DOC, BOB).acquired()).isFalse();
            return true;
        });
        assertThat(onB().lock(DOC, BOB).acquired()).isTrue();
    }

    @Test
    void anUnlockFromAnotherTabWaitsForTheCommit() {
        onA().lock(DOC, ALICE);
        done(inTransaction(() -> {
            assertCanSave(onA(), ALICE);
            CompletableFuture<?> unlocking = unlockInTurn(ALICE, 1);
            assertThat(onB().holders(DOC)).containsExactly("alice");
            return unlocking;
        }));
        assertThat(onB().find(DOC)).isEmpty();
    }

    @Test
    void anUnlockInTheSavesOwnTransactionFreesTheDocumentAtItsEnd() {
        onA().lock(DOC, ALICE);
        inTransaction(() -> {
            assertCanSave(onA(), ALICE);
            onA().unlock(DOC, ALICE);
            assertThat(onB().lock(DOC, BOB).acquired()).isFalse();
            assertCannotSave(onA(), ALICE, NotHolderException.class);
            return true;
        });
        assertThat(stored()).isEmpty();
    }

    @Test
    void aNestedSaveLeavesTheOuterOneProtected() {
        onA().lock(DOC, ALICE);
        done(onA().write(DOC, ALICE, lock -> {
                    assertCanSave(onA(), ALICE);
                    return List.of(unlockInTurn(ADMIN, 1));
                })
                .get(0));
        assertThat(onB().find(DOC)).isEmpty();
    }

    private CompletableFuture<Boolean> unlockInTurn(LockUser user, int place) {
        DocumentLocks docs = onB();
        CompletableFuture<Boolean> unlocking = onThread("unlocks", () -> {
            docs.unlock(DOC, user);
            return true;
        });
        awaitQueued(place);
        return unlocking;
    }

    private void expireAndSweep() {
        assertThat(onB().lock(DOC, ALICE, BRIEFLY).acquired()).isTrue();
        eventually(() -> assertThat(stored()).noneMatch(this::mayRemain));
    }

    /** Runs work as if this thread had a transaction open on node a. */
    private <T> T inTransaction(Supplier<T> work) {
        TransactionLocks transaction = TransactionLocks.onThisThread(null, () -> null);
        Thread owner = Thread.currentThread();
        LockEngine engine = a().spi();
        b();
        engine.setHooks(() -> Thread.currentThread() == owner
                ? new Transactions(List.of(transaction), List.of())
                : Transactions.NONE);
        try {
            return work.get();
        } finally {
            engine.setHooks(() -> Transactions.NONE);
            done(transaction.ended(true).toCompletableFuture());
        }
    }
}
