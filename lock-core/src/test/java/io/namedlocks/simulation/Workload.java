package io.namedlocks.simulation;

import io.namedlocks.HeldLock;
import io.namedlocks.LockListener;
import io.namedlocks.LockLostException.Reason;
import io.namedlocks.LockRequest;
import io.namedlocks.LockUse;
import io.namedlocks.spi.ActiveRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes random requests, holds what is granted for a while, and checks how each one ends. */
final class Workload implements LockListener {
    static final List<String> NAMES = List.of("x", "y", "z");

    /** The permits that a run's requests choose from: readers and writers, one limit, a roll-out, and everything. */
    private static final int[][] MIXES = {
        {1, 1, 1, Integer.MAX_VALUE, Integer.MAX_VALUE},
        {1, 1, 1, Integer.MAX_VALUE, Integer.MAX_VALUE},
        {3},
        {2, 4},
        {1, 2, 3, Integer.MAX_VALUE}
    };

    /** How often each outcome was seen. */
    final Map<String, Integer> outcomes = new TreeMap<>();

    private final World world;
    private final Random random;
    private final Referee referee;
    private final int nameCount;
    private final int stealPercent;
    private final int longestHold;
    private final int[] mix;
    private int made;

    Workload(World world, Random random, Referee referee) {
        this.world = world;
        this.random = random;
        this.referee = referee;
        mix = MIXES[random.nextInt(MIXES.length)];
        nameCount = 1 + random.nextInt(NAMES.size());
        stealPercent = random.nextInt(3) * 8;
        longestHold = 1 << (1 + random.nextInt(8));
    }

    String anyName() {
        return NAMES.get(random.nextInt(nameCount));
    }

    void askAnything(SimulatedNode node) {
        int dice = random.nextInt(100);
        Call.Kind kind = dice < stealPercent ? Call.Kind.STEAL : dice < 75 ? Call.Kind.WAIT : Call.Kind.IF_AVAILABLE;
        ask(
                node,
                kind,
                Stream.generate(this::anyName)
                        .limit(random.nextInt(6) == 0 ? 3 : 1)
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** More waiters than a node keeps in the store. */
    void askInBulk(SimulatedNode node) {
        List<String> name = List.of(anyName());
        for (int i = 0; i < 90; i++) {
            ask(node, Call.Kind.WAIT, name);
        }
    }

    private void ask(SimulatedNode node, Call.Kind kind, List<String> names) {
        int permits = kind == Call.Kind.STEAL ? 1 : mix[random.nextInt(mix.length)];
        Call call = new Call("call-" + ++made, node, names, permits, kind);
        LockRequest request = node.locks.request(names).owner(call.id).waitForever();
        request = kind == Call.Kind.STEAL ? request : request.permits(permits);
        if (random.nextInt(8) == 0) {
            request = request.maxWaiters(random.nextInt(4));
        }
        if (random.nextInt(3) == 0) {
            int timeout = 1 + random.nextInt(1 << random.nextInt(12));
            request = request.timeout(Duration.ofMillis(timeout));
            expectEnd(call, timeout);
        }
        if (random.nextInt(10) == 0) {
            request = request.maxHold(Duration.ofMillis(1 + random.nextInt(longestHold)));
        }
        referee.made(call);
        try {
            switch (kind) {
                case WAIT -> follow(call, request.acquireAsync(), Optional::of);
                case STEAL -> follow(call, request.steal().acquireAsync(), Optional::of);
                case IF_AVAILABLE -> follow(call, request.acquireIfAvailableAsync(), lock -> lock);
            }
        } catch (NodeClock.InjectedError e) {
            call.future = CompletableFuture.failedFuture(e);
            referee.open.remove(call.id);
            count("Error");
        }
        if (random.nextInt(8) == 0) {
            world.after(random.nextInt(1 << random.nextInt(9)), () -> node.clock.run(() -> call.future.cancel(false)));
        }
    }

    /** A request that has taken some of its names reports its failure only once it has tried to give them back. */
    private void expectEnd(Call call, int timeout) {
        int onSlowestClock = timeout + timeout / 20 + 2;
        world.after(
                onSlowestClock,
                () -> referee.require(
                        !call.waits() || call.node.clock.isFrozen(), "waits past its time-out", call, timeout));
        world.after(
                onSlowestClock + (call.names.size() == 1 ? 0 : 2 * World.LEASE),
                () -> referee.require(
                        call.future.isDone() || call.node.clock.hasEverFrozen(),
                        "outlasted its time-out",
                        call,
                        timeout));
    }

    @Override
    public void waitStarted(LockUse use) {
        Call call = referee.open.get(use.owner());
        if (call != null) {
            call.request = (ActiveRequest) use;
        }
    }

    @Override
    public void holdEnded(LockUse use, long nanos, Reason loss) {
        count(loss == null ? "released" : loss.name());
    }

    private <T> void follow(Call call, CompletableFuture<T> future, Function<T, Optional<HeldLock>> handle) {
        call.future = future;
        var unused = future.whenComplete((result, failure) -> {
            call.lock = failure == null ? handle.apply(result).orElse(null) : null;
            if (call.lock == null) {
                count(failure == null ? "skipped" : failure.getClass().getSimpleName());
                if (failure == null) {
                    referee.skipped(call);
                }
                referee.open.remove(call.id);
                if (failure != null || call.permits > 1) {
                    referee.disturbed(call.names);
                }
                return;
            }
            if (call.holds()) {
                referee.granted(call);
            }
            int holdTime = random.nextInt(40) == 0 ? World.LEASE : random.nextInt(longestHold);
            world.after(holdTime, () -> call.node.clock.run(() -> release(call)));
        });
    }

    private void release(Call call) {
        if (!call.holds() || call.kind == Call.Kind.STEAL) {
            referee.disturbed(call.names);
        }
        call.lock.closeAsync().thenRun(() -> referee.open.remove(call.id));
    }

    private void count(String outcome) {
        outcomes.merge(outcome, 1, Integer::sum);
    }
}
