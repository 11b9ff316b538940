package io.namedlocks.test;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.LockLostException;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockMode;
import io.namedlocks.LockStoreException;
import io.namedlocks.LockTimeoutException;
import io.namedlocks.LockUnavailableException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.Round;
import io.namedlocks.documents.LockUser;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LockClusterTest {
    private final LockCluster cluster = LockCluster.start();
    private final NamedLockRegistry a = cluster.node("a", builder -> builder.timeout(ofHours(1)));
    private final NamedLockRegistry b = cluster.node("b");

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void nodesExcludeEachOtherAndSeeEachOthersLocks() {
        a.request("x").run(lock -> {
            assertThat(b.request("x").acquireIfAvailable()).isEmpty();
            assertThat(b.query().held())
                    .singleElement()
                    .matches(info -> info.node().equals("a"));
        });
        assertThat(b.request("x").acquireIfAvailable()).isPresent();
    }

    @Test
    void aNameGivesTheSameNodeUntilThatIsClosed() {
        assertThat(cluster.node("a")).isSameAs(a);
        assertThatThrownBy(() -> cluster.node("a", builder -> {})).hasMessageContaining("already");
        a.close();
        assertThat(cluster.node("a").request("x").runIfAvailable(lock -> {})).isTrue();
    }

    @Test
    void aLockHeldElsewhereBlocksTheTestsOwnThreadUntilItsTimeOutWithoutAnybodyMovingTheClock() {
        cluster.holdElsewhere("x");
        assertThatThrownBy(() -> a.request("x").timeout(ofMillis(300)).acquire())
                .isInstanceOf(LockTimeoutException.class)
                .hasMessageContaining("elsewhere");
    }

    @Test
    void closingTheHandleFromElsewhereLetsTheWaiterGo() {
        HeldLock other = cluster.holdElsewhere("x");
        CompletableFuture<HeldLock> waiter = a.request("x").acquireAsync();
        cluster.awaitWaiters("x", 1);
        assertThat(waiter).isNotDone();
        other.close();
        assertThat(waiter.join().token()).isGreaterThan(other.token());
    }

    @Test
    void aSharedHoldElsewhereAdmitsReadersOnly() {
        cluster.holdElsewhere("x", LockMode.SHARED);
        assertThat(a.request("x").shared().runIfAvailable(lock -> {})).isTrue();
        assertThat(a.request("x").runIfAvailable(lock -> {})).isFalse();
    }

    @Test
    void aStepThatCannotBeTakenFailsAndSaysWhy() {
        a.request("x").acquire();
        assertThatThrownBy(() -> cluster.holdElsewhere("x")).isInstanceOf(LockUnavailableException.class);
        assertThatThrownBy(() -> cluster.lose("y")).hasMessageContaining("nobody holds it");
        assertThatThrownBy(() -> cluster.disconnect("c")).hasMessageContaining("no node");
        assertThatThrownBy(() -> cluster.advance(ofSeconds(-1))).hasMessageContaining("can't go back");
    }

    @Test
    void movingTheClockTimesABlockedCallerOut() {
        cluster.holdElsewhere("x");
        FutureTask<HeldLock> waiter = new FutureTask<>(a.request("x").timeout(ofMinutes(10))::acquire);
        new Thread(waiter).start();
        cluster.awaitWaiters("x", 1);
        cluster.advance(ofMinutes(10));
        assertThatThrownBy(waiter::get).hasCauseInstanceOf(LockTimeoutException.class);
    }

    @Test
    void movingTheClockEndsAMaxHoldButNoConnectedNodesLease() {
        Instant before = cluster.now();
        HeldLock limited = a.request("x").maxHold(ofMinutes(5)).acquire();
        HeldLock lasting = a.request("y").acquire();
        cluster.advance(ofMinutes(10));
        assertThat(reasonOfLoss(limited)).isEqualTo(Reason.MAX_HOLD);
        assertThat(lasting.isHeld()).isTrue();
        assertThat(cluster.now()).isAfterOrEqualTo(before.plus(ofMinutes(10)));
    }

    @Test
    void aBodyCanBeMadeToLoseItsLockAndTheNextWaiterKeepsIts() {
        CompletableFuture<CompletableFuture<HeldLock>> next = new CompletableFuture<>();
        assertThatThrownBy(() -> a.request("x").run(lock -> {
                    next.complete(b.request("x").acquireAsync());
                    cluster.awaitWaiters("x", 1);
                    cluster.lose("x");
                }))
                .isInstanceOf(LockLostException.class);
        assertThat(Thread.interrupted()).isFalse();
        assertThat(next.join().join().isHeld()).isTrue();
    }

    @Test
    void allSharedHoldersLoseTogether() {
        HeldLock first = a.request("x").shared().acquire();
        HeldLock second = b.request("x").shared().acquire();
        cluster.lose("x");
        assertThat(reasonOfLoss(first)).isEqualTo(Reason.EVICTED);
        assertThat(reasonOfLoss(second)).isEqualTo(Reason.EVICTED);
    }

    @Test
    void whileTheStoreIsDownRequestsFailAtOnceAndAfterwardsTheyWork() {
        cluster.storeDown();
        assertThatThrownBy(() -> a.request("x").acquire()).isInstanceOf(LockStoreException.class);
        assertThatThrownBy(() -> a.request("x").acquireIfAvailable()).isInstanceOf(LockStoreException.class);
        assertThatThrownBy(a::query).isInstanceOf(LockStoreException.class);
        cluster.storeUp();
        assertThat(a.request("x").runIfAvailable(lock -> {})).isTrue();
    }

    @Test
    void aBodyDuringWhichTheStoreGoesDownStillReturns() {
        String result = a.request("x").call(lock -> {
            cluster.storeDown();
            return "done";
        });
        cluster.storeUp();
        assertThat(result).isEqualTo("done");
        assertThat(cluster.holdElsewhere("x").isHeld()).isTrue();
    }

    @Test
    void aDisconnectedNodeLosesItsLockToAnotherOnceItsLeaseHasPassedAndCanComeBack() {
        HeldLock old = b.request("x").acquire();
        CompletableFuture<HeldLock> successor = a.request("x").acquireAsync();
        cluster.disconnect("b");
        cluster.advance(ofSeconds(17));
        assertThat(reasonOfLoss(old)).isEqualTo(Reason.LEASE_EXPIRED);
        assertThat(successor.join().token()).isGreaterThan(old.token());
        cluster.reconnect("b");
        assertThat(b.request("y").runIfAvailable(lock -> {})).isTrue();
    }

    @Test
    void resetUndoesEveryFault() {
        cluster.holdElsewhere("x");
        cluster.disconnect("a");
        cluster.storeDown();
        cluster.advance(ofMinutes(1));
        cluster.reset();
        assertThat(a.request("x").runIfAvailable(lock -> {})).isTrue();
    }

    private static Reason reasonOfLoss(HeldLock lock) {
        return lock.lost().toCompletableFuture().join().reason();
    }

    @Test
    void aResetForgetsRoundsAndDocumentLocks() {
        Round hourly = a.round("job").every(Duration.ofHours(1));
        hourly.runIfDue(lock -> {});
        a.documents().lock("saved", LockUser.of("alice"));
        cluster.storeDown();
        a.documents().lockProvisional("claimed", LockUser.of("alice"));

        cluster.reset();

        assertThat(hourly.runIfDue(lock -> {})).isTrue();
        assertThat(List.of("saved", "claimed"))
                .allMatch(id -> a.documents().holders(id).isEmpty());
    }

    @Test
    void advancingMakesACronRoundDue() {
        Round daily = a.round("job")
                .at(
                        Clock.fixed(Instant.parse("2030-01-01T12:00:00Z"), ZoneOffset.UTC),
                        after -> after.truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS));
        assertThat(List.of(daily.runIfDue(lock -> {}), daily.runIfDue(lock -> {})))
                .containsExactly(true, false);

        cluster.advance(Duration.ofHours(13));

        assertThat(List.of(daily.runIfDue(lock -> {}), daily.runIfDue(lock -> {})))
                .containsExactly(true, false);
    }

    @Test
    void everyNodeSeesAReleaseAtOnce() {
        a.request("x").run(lock -> {});
        assertThat(b.query().held()).isEmpty();
    }
}
