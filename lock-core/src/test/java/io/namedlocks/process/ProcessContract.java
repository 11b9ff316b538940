package io.namedlocks.process;

import static io.namedlocks.contract.Waits.done;
import static io.namedlocks.contract.Waits.eventually;
import static io.namedlocks.process.NodeMain.LEASE;
import static io.namedlocks.process.NodeMain.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.namedlocks.DeadlockException;
import io.namedlocks.HeldLock;
import io.namedlocks.LockInfo;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.contract.Philosophers;
import io.namedlocks.spi.LockAdmin;
import io.namedlocks.testservers.JavaProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What a shared store promises when real processes are killed or frozen. One subclass a store. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class ProcessContract {
    private static final Duration FREED_WITHIN = LEASE.plusSeconds(2);

    private final String namespace = "p-" + UUID.randomUUID();
    private final List<JavaProcess> processes = new ArrayList<>();
    private NamedLockRegistry here;

    /** Its class is also used in the other processes. */
    protected abstract StoreFactory stores();

    /** What {@link StoreFactory#connect} takes. */
    protected abstract String address();

    @BeforeEach
    void join() {
        here = NodeMain.registry(stores(), address(), namespace);
        here.request(NAME).run(lock -> {});
    }

    @AfterEach
    void stop() {
        processes.forEach(JavaProcess::close);
        here.close();
    }

    @Test
    void aKilledHolderFreesItsLockSoonAfterItsLease() {
        JavaProcess holder = startNode();
        long token = Long.parseLong(holder.awaitLine("token "));
        CompletableFuture<HeldLock> next = here.request(NAME).acquireAsync();
        awaitWaiters(1);

        holder.kill();

        assertThat(next)
                .succeedsWithin(FREED_WITHIN)
                .satisfies(lock -> assertThat(lock.token()).isGreaterThan(token));
    }

    @Test
    void aKilledWaiterBlocksNobodyForLonger() {
        HeldLock first = done(here.request(NAME).acquireAsync());
        JavaProcess waiter = startNode();
        awaitWaiters(1);
        CompletableFuture<HeldLock> behind = here.request(NAME).acquireAsync();
        awaitWaiters(2);

        waiter.kill();
        first.close();

        assertThat(behind).succeedsWithin(FREED_WITHIN);
    }

    @Test
    void aHolderFrozenPastItsLeaseWakesToALostLockAndTheLowerToken() {
        JavaProcess holder = startNode();
        long token = Long.parseLong(holder.awaitLine("token "));

        holder.freeze();
        HeldLock successor = done(here.request(NAME).acquireAsync());
        // The line is there when the holder wakes, so it asks before any of its timers has run.
        holder.send("");
        holder.thaw();

        assertThat(holder.awaitLine("held ")).isEqualTo("false");
        assertThat(holder.awaitLine("ended ")).isEqualTo("lost");
        assertThat(holder.awaitExit()).isZero();
        assertThat(successor.token()).isGreaterThan(token);
        assertThat(here.query().held()).singleElement().matches(held -> held.token() == successor.token());
    }

    @Test
    void aBodyOfFiveLeasesKeepsItsLock() {
        JavaProcess holder = startNode();
        holder.awaitLine("token ");
        CompletableFuture<HeldLock> next = here.request(NAME).waitForever().acquireAsync();

        await().dontCatchUncaughtExceptions()
                .during(LEASE.multipliedBy(5))
                .atMost(LEASE.multipliedBy(10))
                .until(() -> !next.isDone());
        holder.send("");

        assertThat(holder.awaitLine("held ")).isEqualTo("true");
        assertThat(holder.awaitLine("ended ")).isEqualTo("normally");
        assertThat(done(next).isHeld()).isTrue();
    }

    @Test
    void aKilledLeaderHasASuccessorSoonAfterItsLeaseAndItsRoundIsNotRepeated() {
        JavaProcess leader = start(CandidateMain.class);
        CompletableFuture<Long> electedAt = queueBehind(leader);

        leader.kill();

        assertThat(electedAt).succeedsWithin(FREED_WITHIN);
        assertThat(CandidateMain.roundOfDay(here, 1).callIfDue(lock -> true).skipped())
                .isTrue();
        eventually(() -> assertThat(CandidateMain.roundOfDay(here, 2)
                        .callIfDue(lock -> true)
                        .skipped())
                .isFalse());
    }

    @Test
    void aFrozenLeaderNeverLeadsBesideItsSuccessorAndStandsAgain() {
        JavaProcess leader = start(CandidateMain.class);
        CompletableFuture<Long> electedAt = queueBehind(leader);

        leader.freeze();
        assertThat(electedAt).succeedsWithin(FREED_WITHIN);
        long thawedAt = System.currentTimeMillis();
        leader.thaw();

        eventually(() -> assertThat(timesOf(leader, "follows ")).anyMatch(time -> time > thawedAt));
        awaitSuccessor();
        assertThat(timesOf(leader, "leads ")).allMatch(time -> time < electedAt.join());
        long term = here.leader(NAME).orElseThrow().token();
        here.evictLeader(NAME, term);
        eventually(() -> assertThat(timesOf(leader, "leads ")).anyMatch(time -> time > thawedAt));
        assertThat(here.leader(NAME).orElseThrow().token()).isGreaterThan(term);
    }

    @Test
    void aLeaderThatIsShutDownHandsOverWithoutWaitingForItsLease() {
        JavaProcess leader = start(CandidateMain.class);
        CompletableFuture<Long> electedAt = queueBehind(leader);

        leader.terminate();
        leader.awaitExit();

        assertThat(here.leader(NAME).map(LockInfo::node))
                .contains(here.spi().admin().nodeName());
        assertThat(timesOf(leader, "leads ")).allMatch(time -> time <= done(electedAt));
    }

    /** Stands behind the process once that leads. The result is the time of this node's election. */
    private CompletableFuture<Long> queueBehind(JavaProcess leader) {
        leader.awaitLine("leads ");
        CompletableFuture<Long> electedAt = new CompletableFuture<>();
        here.elect(NAME, (leadership, term) -> electedAt.complete(System.currentTimeMillis()));
        awaitSuccessor();
        return electedAt;
    }

    @Test
    void fivePhilosophersInTwoProcessesAreFreedWithinThreeSecondsByOneFailure() throws InterruptedException {
        JavaProcess there = start(DinersMain.class);
        there.awaitLine("seated");
        CompletableFuture<Void> reachRight = new CompletableFuture<>();
        List<CompletableFuture<String>> meals = DinersMain.seat(here, reachRight, 0, 2, 4);
        List<String> nodes =
                here.query().held().stream().map(LockInfo::node).distinct().toList();

        there.send("");
        reachRight.complete(null);

        assertThat(CompletableFuture.allOf(meals.toArray(CompletableFuture[]::new)))
                .succeedsWithin(Duration.ofSeconds(3));
        List<String> outcomes = new ArrayList<>(List.of(there.awaitLine("meal "), there.awaitLine("meal ")));
        meals.forEach(meal -> outcomes.add(done(meal)));
        outcomes.removeIf("ate"::equals);
        assertThat(outcomes).hasSize(1);
        assertThat(nodes).hasSize(2);
        assertThat(outcomes.get(0))
                .startsWith(DeadlockException.class.getName())
                .contains(nodes);
        for (int seat = 0; seat < DinersMain.SEATS; seat++) {
            assertThat(outcomes.get(0)).contains(Philosophers.name(seat), Philosophers.fork(seat));
        }
    }

    private void awaitSuccessor() {
        eventually(() -> assertThat(here.spi().admin().queues(LockAdmin.Kind.LEADER, NAME, "", 1))
                .anyMatch(election -> election.pending().size() == 1));
    }

    private static List<Long> timesOf(JavaProcess process, String prefix) {
        return process.output()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> Long.valueOf(line.substring(prefix.length())))
                .toList();
    }

    private JavaProcess startNode() {
        return start(NodeMain.class);
    }

    private JavaProcess start(Class<?> main) {
        JavaProcess process = JavaProcess.main(main)
                .jvmOptions("-Duser.timezone=Pacific/Kiritimati") // Leases do not depend on a node's time zone.
                .args(stores().getClass().getName(), address(), namespace)
                .start();
        processes.add(process);
        return process;
    }

    private void awaitWaiters(int count) {
        eventually(() -> assertThat(here.query().pending()).hasSize(count));
    }
}
