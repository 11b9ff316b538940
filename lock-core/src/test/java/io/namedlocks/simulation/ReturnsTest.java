package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.namedlocks.HeldLock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The write that ends a node's turn, and the callers that come back for the name. */
class ReturnsTest extends TwoNodes {
    @ParameterizedTest
    @CsvSource({"false, 1", "true, 32"})
    void waitsForAllTheCallersOfATurnWhereTheyComeStraightBack(boolean quickStore, int times) {
        a.link.pipelines = quickStore;
        a.link.network = Network.INSTANT;
        endTurn(twoCallersThatCameBack(times, 0));

        var unused = List.of(ask(a), ask(a));

        assertThat(a.link.writes).singleElement().satisfies(write -> {
            assertThat(write.get(0).removals()).hasSize(2);
            assertThat(write.get(0).puts()).hasSize(2);
        });
    }

    @Test
    void waitsOnlyBrieflyForOneThatStaysAwayAndNotAtAllTheNextTime() {
        endTurn(twoCallersThatCameBack(32, 0));
        var returned = ask(a);
        assertThat(a.link.writes).isEmpty();
        world.pass(1);
        assertThat(a.link.writes).hasSize(1);

        world.await(returned);
        endTurn(List.of(returned, queue(a)));

        assertThat(a.link.writes).hasSize(1);
    }

    @Test
    void doesNotWaitOnAQuickStoreWhereOnlyAFewHaveComeStraightBack() {
        a.link.pipelines = true;
        a.link.network = Network.INSTANT;
        endTurn(twoCallersThatCameBack(20, 0));

        assertThat(a.link.writes).hasSize(1);
    }

    @Test
    void doesNotWaitWhereTheyComeBackLater() {
        endTurn(twoCallersThatCameBack(32, 1));

        assertThat(a.link.writes).hasSize(1);
    }

    @Test
    void holdsNoAttemptBack() {
        endTurn(twoCallersThatCameBack(32, 0));

        var attempt = a.locks.request(NAME).acquireIfAvailableAsync();

        assertThat(a.link.writes).hasSize(1);
        world.await(attempt).orElseThrow().closeAsync();
    }

    @Test
    void needsNoSuchHabitOnADistantStoreThatTakesWritesInOrder() {
        a.link.pipelines = true;
        endTurn(twoCallersThatCameBack(2, 0));

        assertThat(a.link.writes).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "1, 2, 0", "2, 1, 1"})
    void sendsARequestWithTheEndOfATurnIfTheNodesOtherWaiterIsNearerTheEndOfTheQueue(int ahead, int behind, int sent) {
        HeldLock first = hold(a);
        var second = queue(a);
        queueRivals("ahead-", ahead);
        first.closeAsync();
        var unused = queue(a);
        queueRivals("behind-", behind);
        queue(a).cancel(false); // The answer to its removal shows the whole queue.
        world.pass(5);
        endTurn(List.of(second));

        unused = ask(a);

        assertThat(a.link.writes).singleElement().satisfies(write -> {
            assertThat(write.get(0).removals()).hasSize(1);
            assertThat(write.get(0).puts()).hasSize(sent);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void gathersEachNodesCallersIntoOneTurnThoughTheQueueTakesLongerThanALinger(int seed) {
        List<SimulatedNode> callers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            SimulatedNode node = world.start("node-" + i);
            callers.addAll(List.of(node, node));
        }
        Collections.shuffle(callers, new Random(seed));
        var going = new AtomicBoolean(true);
        var grants = new AtomicInteger();
        for (SimulatedNode node : callers) {
            keepAsking(node, going, grants);
            world.pass(1);
        }
        world.pass(1000);
        grants.set(0);
        callers.forEach(node -> node.link.writes.clear());

        world.pass(200);

        going.set(false);
        int writes = callers.stream()
                .distinct()
                .mapToInt(node -> node.link.writes.size())
                .sum();
        assertThat((double) writes / grants.get()).isBetween(0.45, 0.55);
    }

    private void keepAsking(SimulatedNode node, AtomicBoolean going, AtomicInteger grants) {
        var unused = ask(node)
                .thenAccept(held -> world.after(0, () -> {
                    grants.incrementAndGet();
                    var unusedRelease = held.closeAsync().thenRun(() -> {
                        if (going.get()) {
                            keepAsking(node, going, grants);
                        }
                    });
                }));
    }

    private void queueRivals(String prefix, int count) {
        for (int i = 0; i < count; i++) {
            var unused = queue(world.start(prefix + i));
        }
    }

    /** Releases the last hold of a's turn, with a request of a unsent that came this long after the release before. */
    private void endTurnWithARequestMadeAfter(int millis) {
        HeldLock first = hold(a);
        var second = queue(a);
        var unused = queue(b);
        first.closeAsync();
        world.pass(millis);
        unused = ask(a);
        a.link.writes.clear();
        second.join().closeAsync();
    }

    @Test
    void endsATurnTogetherWithTheRequestOfACallerThatComesStraightBack() {
        endTurnWithARequestMadeAfter(0);
        var unused = ask(a);
        assertThat(a.link.writes)
                .singleElement()
                .satisfies(write -> assertThat(write.get(0).puts()).hasSize(2));
    }

    @Test
    void waitsOnlyAMillisecondForThatCaller() {
        endTurnWithARequestMadeAfter(0);
        assertThat(a.link.writes).isEmpty();
        world.pass(1);
        assertThat(a.link.writes).hasSize(1);
    }

    @Test
    void endsATurnAtOnceWhereCallersDoNotComeStraightBack() {
        endTurnWithARequestMadeAfter(1);
        assertThat(a.link.writes).hasSize(1);
    }

    /** A holder and a waiter of a, on a name that b has wanted too, after so many releases that were each followed by a request. */
    private List<CompletableFuture<HeldLock>> twoCallersThatCameBack(int times, int afterMillis) {
        HeldLock rival = hold(b);
        var callers = List.of(queue(a), queue(a));
        rival.closeAsync();
        for (int i = 0; i < times; i++) {
            world.await(callers.get(0)).closeAsync();
            world.pass(afterMillis);
            callers = List.of(callers.get(1), queue(a));
        }
        return callers;
    }

    private void endTurn(List<CompletableFuture<HeldLock>> callers) {
        a.link.writes.clear();
        callers.forEach(caller -> world.await(caller).closeAsync());
    }
}
