package io.namedlocks.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.internal.engine.Engine;
import io.namedlocks.internal.engine.LocalTable;
import io.namedlocks.internal.engine.LockTable.Summary;
import io.namedlocks.internal.engine.Messages;
import io.namedlocks.internal.time.Scheduler;
import io.namedlocks.internal.time.Stacks;
import io.namedlocks.spi.LockNames;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * Lincheck makes scenarios of these operations and runs each under many interleavings. The engine has no threads of its
 * own here, so every step is on a thread that Lincheck controls. A body ends at once, on the thread that brings its grant.
 */
public final class QueueRaces {
    private final Engine engine =
            new Engine("node", Duration.ofDays(1), 100, new StoppedClock(), Runnable::run, null, new LocalTable());
    private final LockRequest x = engine.request("x").waitForever();
    private final LockRequest both = engine.request(List.of("w", "x")).waitForever();
    private volatile Grant latest;
    private volatile boolean broken;

    private record Grant(HeldLock lock, Grant earlier) {}

    /** Takes the number of scenarios, and of interleavings of each. */
    public static void main(String[] args) {
        new ModelCheckingOptions()
                .threads(3)
                .actorsBefore(0)
                .actorsPerThread(1)
                .actorsAfter(0)
                .iterations(Integer.parseInt(args[0]))
                .invocationsPerIteration(Integer.parseInt(args[1]))
                .minimizeFailedScenario(false)
                .addGuarantee(forClasses(Messages.class.getName(), LockNames.class.getName())
                        .allMethods()
                        .treatAsAtomic())
                // Its deep recursion would be taken for a livelock.
                .addGuarantee(forClasses(Stacks.class.getName()).allMethods().ignore())
                .check(QueueRaces.class);
        System.out.println("no violation");
    }

    @Operation
    public void write() {
        var unused = x.callAsync(this::body);
    }

    @Operation
    public void read() {
        var unused = x.shared().callAsync(this::body);
    }

    @Operation
    public void writeIfAvailable() {
        var unused = x.callIfAvailableAsync(this::body);
    }

    @Operation
    public void steal() {
        var unused = x.steal().callAsync(this::body);
    }

    @Operation
    public void askForTwoNamesAndGiveUp() {
        both.callAsync(this::body).cancel(false);
    }

    /** Every body has ended, so a request that is still there was never granted or never released. */
    @Validate
    public void noOverlapAndNothingLeft() {
        if (broken) {
            throw new IllegalStateException("Two holders, or a token that did not rise");
        }
        for (String name : List.of("w", "x")) {
            Summary left = engine.table().summary(name);
            if (!left.holders().isEmpty() || left.waiting() != 0) {
                throw new IllegalStateException("Left behind: " + left);
            }
        }
    }

    private CompletionStage<Void> body(HeldLock lock) {
        for (Grant grant = note(lock); grant != null; grant = grant.earlier()) {
            HeldLock other = grant.lock();
            boolean conflicts = lock.mode() == LockMode.EXCLUSIVE || other.mode() == LockMode.EXCLUSIVE;
            if (conflicts && (other.isHeld() || other.token("x") >= lock.token("x")) && lock.isHeld()) {
                broken = true;
            }
        }
        return completedFuture(null);
    }

    /** Notes a grant, and returns the one before. */
    private synchronized Grant note(HeldLock lock) {
        latest = new Grant(lock, latest);
        return latest.earlier();
    }

    private static final class StoppedClock implements Scheduler {
        @Override
        public long nanoTime() {
            return 0;
        }

        @Override
        public long currentTimeMillis() {
            return 0;
        }

        @Override
        public Future<?> schedule(Runnable task, long delayNanos) {
            return new CompletableFuture<>();
        }

        @Override
        public void close() {}
    }
}
