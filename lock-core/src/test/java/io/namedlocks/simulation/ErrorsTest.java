package io.namedlocks.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.namedlocks.HeldLock;
import io.namedlocks.Leadership;
import io.namedlocks.LockMode;
import io.namedlocks.LockStoreException;
import io.namedlocks.NamedLockRegistry;
import io.namedlocks.documents.LockUser;
import io.namedlocks.internal.RegistryBuilder;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@link Error} may strike anywhere. Here it strikes at each place in turn where the cluster's code uses the clock, or allocates. */
class ErrorsTest {

    private final Logger log = Logger.getLogger("io.namedlocks");

    @BeforeEach
    void hideWarnings() {
        log.setLevel(Level.OFF);
    }

    @AfterEach
    void showWarningsAgain() {
        log.setLevel(null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 12})
    void aNodeKeepsItsLocksAndEndsEveryWait(int errorsInARow) {
        int places = ErrorRun.atEachPlace(
                errorsInARow,
                (run, strikes) -> {
                    run.a.link.deliversWakeUps = false;
                    run.a.clock.failsLease = true;
                    run.a.clock.failsQueues = strikes;
                },
                ErrorRun::contend);

        assertThat(places).isGreaterThan(50);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                Waiters.class,
                SeveralNames.class,
                GivingBack.class,
                Skips.class,
                Steals.class,
                Candidates.class,
                ClosingLeader.class,
                JdkLock.class
            })
    void soItDoesWhicheverAllocationFails(Class<? extends Runnable> scene) throws ReflectiveOperationException {
        FullHeap.run(scene);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aRequestThatWasCutShortDoesNotFreeTheNameOfALaterHolder(int atUse) {
        World world = new World();
        SimulatedNode a = world.start("a");
        SimulatedNode b = world.start("b");
        HeldLock first = world.await(a.locks.request("x").acquireAsync());
        var second = a.locks.request("x").acquireAsync();
        first.closeAsync();
        HeldLock holder = world.await(second);
        AtomicInteger uses = new AtomicInteger();
        a.clock.failsQueues = () -> uses.incrementAndGet() == atUse;
        assertThatThrownBy(() -> a.locks.request("x").acquireAsync()).isInstanceOf(NodeClock.InjectedError.class);
        a.clock.failsQueues = null;
        holder.closeAsync();
        world.pass(10);
        HeldLock later = world.await(a.locks.request("x").acquireAsync());

        var rival = b.locks.request("x").acquireAsync();
        world.pass(200);

        assertThat(rival).isNotDone();
        assertThat(later.isHeld()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"the store's client", "a change", "the making of a write"})
    void aNodeWithABrokenClassGivesUpItsLease(String where) {
        World world = new World();
        SimulatedNode a = world.start("a");
        SimulatedNode b = world.start("b");
        HeldLock released = world.await(a.locks.request("x").acquireAsync());
        HeldLock kept = world.await(a.locks.request("y").acquireAsync());
        Error broken = new NoClassDefFoundError("Could not initialize class");
        if (where.equals("the store's client")) {
            a.link.network = method -> {
                if (method.equals("write")) {
                    throw new LockStoreException("The store can't be used", broken);
                }
                return Fate.PROMPT;
            };
        } else {
            a.clock.failsQueues = () -> {
                boolean inAWrite = StackWalker.getInstance()
                        .walk(frames ->
                                frames.anyMatch(frame -> frame.getMethodName().equals("flush")));
                if (inAWrite == where.equals("the making of a write")) {
                    throw broken;
                }
                return false;
            };
        }
        released.closeAsync();

        var rival = b.locks.request("x").waitForever().acquireAsync();
        world.pass(2 * World.LEASE);

        assertThat(rival).isCompleted();
        assertThat(kept.isHeld()).isFalse();
    }

    @Test
    @Timeout(20)
    void aQueryEndsAlthoughItsTimerNeverRuns() {
        SimulatedNode node = new World().start("a");
        node.link.network = Network.DOWN;
        assertThatThrownBy(node.locks::query)
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
    }

    @Test
    @Timeout(20)
    void aCheckOutAndARoundEndAlthoughTheirTimersNeverRun() {
        World world = new World();
        SimulatedNode node =
                new SimulatedNode(world, "a", 1, Network.PROMPT, new RegistryBuilder().timeout(Duration.ofMillis(100)));
        world.pass(10);

        assertThatThrownBy(() -> node.locks.documents().lock("contract", LockUser.of("alice")))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
        assertThatThrownBy(
                        () -> node.locks.round("r").every(Duration.ofHours(1)).runIfDue(lock -> {}))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("in time");
    }

    private abstract static class Scene implements Runnable {
        abstract void play(ErrorRun run);

        @Override
        public void run() {
            int places = ErrorRun.atEachPlace(1, (run, strikes) -> FullHeap.fails = strikes, this::play);
            assertThat(places).isGreaterThan(200);
        }
    }

    public static final class Waiters extends Scene {
        @Override
        void play(ErrorRun run) {
            run.contend();
        }
    }

    /** The later names are sent ahead, and taken back. */
    public static final class SeveralNames extends Scene {
        @Override
        void play(ErrorRun run) {
            run.ask(run.b, run.b.locks.request("y"), 20);
            run.world.pass(4);
            run.ask(run.a, run.a.locks.request("x", "y", "z"), 5);
        }
    }

    /** A skipped request waits until its first name has been given back. */
    public static final class GivingBack extends Scene {
        @Override
        void play(ErrorRun run) {
            run.ask(run.b, run.b.locks.request("y"), 40);
            run.world.pass(4);
            run.askIfAvailable(run.a, run.a.locks.request("x", "y"), 5);
        }
    }

    /** A shared request loses three races, joins the queue behind a lazy entry, and has to leave it and ask. */
    public static final class Skips extends Scene {
        @Override
        void play(ErrorRun run) {
            run.a.link.network = Network.where("write", Fate.delayed(15, 1));
            run.askIfAvailable(run.a, run.a.locks.request("x").mode(LockMode.SHARED), 5);
            for (int race = 0; race < 3; race++) {
                run.ask(run.b, run.b.locks.request("x").mode(LockMode.SHARED), 100);
                run.world.pass(16);
            }
            run.ask(run.b, run.b.locks.request("x"), 5);
            run.world.pass(100);
        }
    }

    /** Candidates that wait are closed, once each. Whichever call fails, none of them may lead afterwards. */
    public static final class Candidates extends Scene {
        @Override
        void play(ErrorRun run) {
            BooleanSupplier strikes = FullHeap.fails;
            FullHeap.fails = () -> false;
            SimulatedNode leader = run.world.start("leader");
            var unused = leader.locks.elect("job");
            run.world.pass(4);
            leader.clock.freeze();
            FullHeap.fails = strikes;
            for (int i = 0; i < 3; i++) {
                run.world.pass(4);
                run.a.clock.run(() -> {
                    Leadership candidate = run.a.locks.elect("job");
                    run.world.after(20, () -> run.a.clock.run(candidate::close));
                });
            }
        }
    }

    /** A leader whose closing is cut short steps down, and does not stand again. */
    public static final class ClosingLeader implements Runnable {
        @Override
        public void run() {
            World world = new World();
            Leadership leader = world.start("a").locks.elect("job");
            world.pass(10);
            assertThat(leader.isLeader()).isTrue();
            FullHeap.fails = () -> true;
            assertThatThrownBy(leader::close).isInstanceOf(NodeClock.InjectedError.class);
            FullHeap.fails = () -> false;

            world.pass(World.LEASE);

            assertThat(leader.isLeader()).isFalse();
            assertThat(world.records()).isEmpty();
        }
    }

    public static final class JdkLock implements Runnable {
        @Override
        public void run() {
            try (NamedLockRegistry locks = new RegistryBuilder().build()) {
                Lock lock = locks.asLock("x");
                int place = 0;
                while (failsAt(place, lock)) {
                    assertThat(locks.query().held()).isEmpty();
                    place++;
                }
                assertThat(place).isGreaterThan(2);
            }
        }

        private static boolean failsAt(int place, Lock lock) {
            AtomicInteger places = new AtomicInteger();
            FullHeap.fails = () -> places.getAndIncrement() == place;
            try {
                assertThat(lock.tryLock()).isTrue();
                lock.unlock();
                return false;
            } catch (NodeClock.InjectedError expected) {
                return true;
            } finally {
                FullHeap.fails = () -> false;
            }
        }
    }

    public static final class Steals extends Scene {
        @Override
        void play(ErrorRun run) {
            run.ask(run.a, run.a.locks.request("x"), 40);
            run.ask(run.a, run.a.locks.request("x"), 5);
            run.world.pass(4);
            run.ask(run.b, run.b.locks.request("x").steal(), 5);
        }
    }
}
