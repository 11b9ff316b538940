package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.LockLostException;
import io.namedlocks.LockStoreException;
import io.namedlocks.documents.DocumentChangedException;
import io.namedlocks.documents.DocumentLock;
import io.namedlocks.documents.DocumentLockEvent;
import io.namedlocks.documents.DocumentLockResult;
import io.namedlocks.documents.DocumentLocks;
import io.namedlocks.documents.LockHolder;
import io.namedlocks.internal.DefaultRegistry;
import io.namedlocks.internal.RegistryBuilder;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.Hold;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.internal.time.SystemScheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Restarts, dead nodes, and edits whose answer is lost. */
abstract class DocumentFailureTopic extends DocumentTopic {
    @Test
    void aLockSurvivesARestartOfAllNodes() {
        DocumentLock lock = onA().lock(DOC, ALICE, FOR_EDITORS).lock();
        assertCanSave(onB(), ALICE);
        a().close();
        b().close();
        DocumentLocks restarted = nodes.get("c").documents();
        done(nodes.link("c").sweep());
        assertThat(restarted.lock(DOC, BOB)).isEqualTo(new DocumentLockResult(false, lock));
        assertCanSave(restarted, ALICE);
    }

    @Test
    void expiryIsJudgedOnTheStoresClock() {
        b();
        nodes.configure(builder -> ((RegistryBuilder) builder).scheduler(new DayAhead(new SystemScheduler("ahead"))));
        DocumentLock bobs =
                onB().lock(DOC, BOB, OPTIONS.expiresAfter(Duration.ofHours(1))).lock();
        assertThat(onA().lock(DOC, ALICE)).isEqualTo(new DocumentLockResult(false, bobs));
        assertThat(onA().lock(DOC, BOB).lock().expiresAt())
                .isBefore(Instant.now().plus(Duration.ofHours(2)));
    }

    @Test
    void aBreakGetsPastANodeThatDiedWhileSavingAndThatSaveLearnsOfItFirst() {
        b();
        nodes.configure(builder -> builder.lease(Duration.ofSeconds(3)));
        onB().lock(DOC, ALICE);
        CompletableFuture<String> save = slowSave(onA(), ALICE, new CompletableFuture<>());
        Engine dying = ((DefaultRegistry) a()).engine();
        Hold saveLock = dying.table().holders("-document:" + DOC).get(0).hold();
        nodes.link("a").cut();
        onB().unlock(DOC, ADMIN);
        assertThat(saveLock.loss()).isNotNull();
        assertThat(failure(save)).isInstanceOf(LockLostException.class);
        assertThat(onB().lock(DOC, BOB).acquired()).isTrue();
    }

    @Test
    void aNodeThatDiesDuringTheVersionCheckLeavesNoLock() {
        b();
        assertThatThrownBy(() -> onA().lock(DOC, ALICE, OPTIONS.unchangedSince(3, () -> {
                    a().close();
                    return 4;
                })))
                .isInstanceOf(DocumentChangedException.class);
        eventually(() -> assertThat(stored()).isEmpty());
    }

    @Test
    void aLockWhoseAnswerWasLostIsStillAcquired() {
        nodes.link("a").loseNextAnswer(() -> {});
        assertThat(onA().lock(DOC, ALICE, OPTIONS.holders(LockHolder.user("bob")))
                        .acquired())
                .isTrue();
        assertThat(onB().holders(DOC)).containsExactly("bob");
    }

    @Test
    void aLockThatFailedInDoubtIsTakenBack() {
        failInDoubt(() -> onA().lock(DOC, ALICE));
        assertThat(onB().holders(DOC)).containsExactly("alice");
        nodes.link("a").recover();
        eventually(() -> assertThat(stored()).isEmpty());
    }

    @Test
    void takingBackDoesNotUndoARetryThatSucceeded() {
        failInDoubt(() -> onA().lock(DOC, ALICE));
        assertThat(onB().lock(DOC, ALICE).acquired()).isTrue();
        CompletableFuture<Boolean> takenBack = new CompletableFuture<>();
        nodes.link("a").loseNextAnswer(() -> takenBack.complete(true));
        nodes.link("a").recover();
        done(takenBack);
        assertCanSave(onB(), ALICE);
    }

    @Test
    void anUnlockWhoseAnswerWasLostDoesNotHitTheNextHolder() {
        DocumentLocks other = onB();
        other.lock(DOC, ALICE);
        nodes.link("a").loseNextAnswer(() -> other.lock(DOC, BOB));
        onA().unlock(DOC, ALICE.withBreakRights());
        eventually(() -> assertThat(other.holders(DOC)).containsExactly("bob"));
        assertThat(events).isEmpty();
    }

    @Test
    void aBreakWhoseAnswerWasLostIsPublishedOnce() {
        DocumentLocks other = onB();
        DocumentLock lock = other.lock(DOC, ALICE).lock();
        nodes.link("a").loseNextAnswer(() -> other.lock(DOC, BOB));
        onA().unlock(DOC, ADMIN);
        eventually(() -> assertThat(other.holders(DOC)).containsExactly("bob"));
        assertThat(events).containsExactly(new DocumentLockEvent.Broken(lock, ADMIN));
    }

    @Test
    void aBreakThatFailedInDoubtIsPublishedWhenTheStoreAnswers() {
        DocumentLock lock = onB().lock(DOC, ALICE).lock();
        failInDoubt(() -> onA().unlock(DOC, ADMIN));
        nodes.link("a").recover();
        eventually(() -> assertThat(stored()).isEmpty());
        assertThat(events).containsExactly(new DocumentLockEvent.Broken(lock, ADMIN));
    }

    /** The call's first edit is made, and then its node is cut off. */
    private void failInDoubt(Runnable call) {
        UnreliableStore link = nodes.link("a");
        link.loseNextAnswer(link::cut);
        assertThatThrownBy(call::run).isInstanceOf(LockStoreException.class);
    }

    private record DayAhead(Scheduler real) implements Scheduler {
        @Override
        public long nanoTime() {
            return real.nanoTime();
        }

        @Override
        public long currentTimeMillis() {
            return real.currentTimeMillis() + Duration.ofDays(1).toMillis();
        }

        @Override
        public Future<?> schedule(Runnable task, long delayNanos) {
            return real.schedule(task, delayNanos);
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
