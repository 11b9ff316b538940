package io.namedlocks.contract;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.contract.Waits.onThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LeadershipListener;
import io.namedlocks.LockAbortedException;
import io.namedlocks.LockInfo;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.spi.QueueState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One lasting leader, with successors queued. */
abstract class LeadersTopic extends Topic {
    private final Terms told = new Terms();

    @BeforeEach
    void letListenersFinish() {
        nodes.configure(builder -> builder.shutdownGrace(Waits.LIMIT));
    }

    private Leadership stand(NamedLockRegistry node, LeadershipListener listener) {
        Leadership candidate = node.elect(NAME, listener);
        nodes.settle();
        return candidate;
    }

    @Test
    void candidatesLeadInTheOrderInWhichTheyStoodAndTermsRise() {
        try (Leadership first = stand(a(), told.of("1"));
                Leadership second = stand(b(), told.of("2"));
                Leadership third = stand(a(), told.of("3"))) {
            told.await("1 elected");
            assertThat(List.of(first, second, third)).map(Leadership::isLeader).containsExactly(true, false, false);
            assertThat(second.term()).isZero();

            second.resign();
            first.resign();
            assertThat(first.isLeader()).isFalse();
            told.await("1 elected", "1 revoked", "2 elected");
            second.close();
            told.await("1 elected", "1 revoked", "2 elected", "2 revoked", "3 elected");
            third.resign();

            eventually(() -> assertThat(told.terms).hasSize(4));
            assertThat(told.events).endsWith("3 revoked", "1 elected");
            assertThat(told.terms).isSorted().doesNotHaveDuplicates().endsWith(first.term());
        }
    }

    @Test
    void theSuccessorWaitsUntilTheLeaderHasStoppedItsWork() {
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        try (Leadership first = stand(a(), told.of("1", leadership -> {}, leadership -> done(stopped)));
                Leadership second = stand(b(), told.of("2"))) {
            told.await("1 elected");

            CompletableFuture<Boolean> resigned = onThread("resigning", () -> {
                first.resign();
                return true;
            });
            eventually(() -> assertThat(first.isLeader()).isFalse());
            assertWaiting(resigned);
            assertThat(second.isLeader()).isFalse();

            stopped.complete(null);
            done(resigned);
            told.await("1 elected", "1 revoked", "2 elected");
        }
    }

    @Test
    void aListenerThatHangsHoldsUpTheSuccessorOnlyForTheGrace() {
        nodes.configure(builder -> builder.shutdownGrace(SHORT));
        CompletableFuture<Void> unstuck = new CompletableFuture<>();
        try (Leadership first = stand(a(), told.of("1", leadership -> done(unstuck), leadership -> {}));
                Leadership second = stand(b(), told.of("2"))) {
            told.await("1 elected");

            first.close();

            told.await("1 elected", "2 elected");
            assertThat(second.isLeader()).isTrue();
            unstuck.complete(null);
            told.await("1 elected", "2 elected", "1 revoked");
        }
    }

    @Test
    void aListenerMayLeaveTheElectionItself() {
        stand(a(), told.of("1", Leadership::close, Leadership::close));
        try (Leadership second = stand(b(), told.of("2"))) {
            told.await("1 elected", "1 revoked", "2 elected");
            assertThat(second.isLeader()).isTrue();
        }
    }

    @Test
    void aLeaderWhoseListenerFailsGivesWayAndStandsAgain() {
        Terms.Step failOnce = leadership -> assertThat(told.terms).hasSizeGreaterThan(1);
        try (Leadership first = stand(a(), told.of("1", failOnce, leadership -> {}))) {
            told.await("1 elected", "1 revoked", "1 elected");
            assertThat(first.isLeader()).isTrue();
        }
    }

    @Test
    void anEvictedLeaderIsToldAndQueuesAgain() {
        try (Leadership first = stand(a(), told.of("1"));
                Leadership second = stand(b(), told.of("2"))) {
            told.await("1 elected");
            LockInfo leader = b().leader(NAME).orElseThrow();
            assertThat(leader.node()).isEqualTo(nodes.nameOf("a"));
            assertThat(b().evictLeader(NAME, leader.token() + 1_000_000)).isFalse();

            assertThat(b().evictLeader(NAME, leader.token())).isTrue();

            eventually(() -> assertThat(second.isLeader()).isTrue());
            assertThat(first.isLeader()).isFalse();
            second.close();
            eventually(() -> assertThat(told.events)
                    .filteredOn(event -> event.startsWith("1"))
                    .containsExactly("1 elected", "1 revoked", "1 elected"));
        }
    }

    @Test
    void shutdownEndsTheTermBeforeItWaitsForRunningBodies() {
        Leadership leader = stand(a(), told.of("1"));
        told.await("1 elected");
        HeldLock running = hold(a().request("long job"));
        NamedLockRegistry closing = a();

        CompletableFuture<Boolean> closed = onThread("closing", () -> {
            closing.close();
            return true;
        });

        told.await("1 elected", "1 revoked");
        eventually(() -> assertThat(b().leader(NAME)).isEmpty());
        assertThat(closed).isNotDone();
        assertThat(leader.isLeader()).isFalse();
        running.close();
        done(closed);
        assertThatThrownBy(() -> closing.elect(NAME)).isInstanceOf(LockAbortedException.class);
    }

    @Test
    void anElectionIsNoLockAndIsListedApart() {
        String longest = "é".repeat(512);
        List<Leadership> leaders =
                Stream.of("mail:a", "mail:b", "mail:c", longest).map(a()::elect).toList();
        eventually(() -> assertThat(leaders).allMatch(Leadership::isLeader));
        LockAdmin admin = b().spi().admin();

        assertThat(isFree(b(), "mail:a")).isTrue();
        assertThat(b().query().held()).isEmpty();
        assertThat(admin.queues(LockAdmin.Kind.LEADER, "mail:", "", 2))
                .map(QueueState::name)
                .containsExactly("mail:a", "mail:b");
        assertThat(admin.queues(LockAdmin.Kind.LEADER, "mail:", "mail:b", 2))
                .map(QueueState::name)
                .containsExactly("mail:c");
        assertThat(b().leader("mail")).isEmpty();
        assertThat(b().leader(longest))
                .map(LockInfo::token)
                .contains(leaders.get(3).term());
        assertThatIllegalArgumentException().isThrownBy(() -> a().elect(""));
        leaders.forEach(Leadership::close);
    }
}
