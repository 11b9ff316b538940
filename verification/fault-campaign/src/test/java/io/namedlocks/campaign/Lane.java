package io.namedlocks.campaign;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.namedlocks.HeldLock;
import io.namedlocks.LockMode;
import io.namedlocks.LockRequest;
import io.namedlocks.LockStoreException;
import io.namedlocks.campaign.Event.Kind;
import io.namedlocks.campaign.Event.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** One async request after another, each with options drawn from a seed. */
final class Lane {
    private static final int HOT_NAMES = 3;
    private static final int BUSY_NAMES = 8;
    private static final int CHECK_MILLIS = 25;

    /** Long enough that a holder is still there, and asking, when its lease has run out. */
    private static final int LONG_HOLD_MILLIS = 4 * (int) Stores.LEASE.toMillis();

    private final Workload work;
    private final Random random;
    private final ToLongFunction<Random> names;
    private final int longestHold;
    private final int stealsPerThousand;

    private Lane(Workload work, Random seeds, ToLongFunction<Random> names, int longestHold, int stealsPerThousand) {
        this.work = work;
        this.random = new Random(seeds.nextLong());
        this.names = names;
        this.longestHold = longestHold;
        this.stealsPerThousand = stealsPerThousand;
        work.partBegan();
    }

    static void startAll(Workload work, int node, Random seeds) {
        for (int i = 0; i < work.pace.lanes(); i++) {
            int group = i % BUSY_NAMES;
            if (i % 15 == 0) {
                new Lane(work, seeds, random -> Workload.WIDE + random.nextInt(work.pace.wideNames()), 0, 5).next();
            } else {
                // Busy names pass among the lanes of one node, and every five seconds move on to another node.
                new Lane(
                                work,
                                seeds,
                                random -> Workload.BUSY
                                        + BUSY_NAMES * ((node + System.nanoTime() / 5_000_000_000L) % Campaign.NODES)
                                        + group,
                                0,
                                0)
                        .next();
            }
        }
        // No steal on these names, the first of which shows whether work resumes: a thief would pass a queue that is
        // stuck.
        for (int i = 0; i < 2; i++) {
            new Lane(work, seeds, random -> Workload.HOT + random.nextInt(HOT_NAMES), 3, 0).next();
            new Lane(work, seeds, random -> Workload.HOT + HOT_NAMES + random.nextInt(HOT_NAMES), 10, 60).next();
            new Lane(work, seeds, random -> Workload.LONG_HELD + random.nextInt(5), LONG_HOLD_MILLIS, 30).next();
        }
    }

    private void next() {
        if (work.isStopping()) {
            work.partEnded();
            return;
        }
        // The lanes that never steal and never linger are there for volume, and mostly make plain requests.
        boolean plain = longestHold == 0 && stealsPerThousand == 0 && random.nextInt(10) > 0;
        int[] wanted = plain || random.nextInt(16) > 0
                ? new int[] {draw()}
                : IntStream.of(draw(), draw(), draw()).distinct().toArray();
        int roll = plain ? 0 : random.nextInt(1000);
        boolean steals = roll < stealsPerThousand;
        boolean shared = !steals && random.nextInt(4) == 0;
        int limit = !plain && random.nextInt(20) == 0 ? 1 + random.nextInt(50) : 1000 + random.nextInt(2000);
        int holdMillis = longestHold == 0 ? 0 : random.nextInt(longestHold);
        LockRequest request = (wanted.length == 1
                        ? work.locks.request(Workload.lockName(wanted[0]))
                        : work.locks.request(Arrays.stream(wanted)
                                .mapToObj(Workload::lockName)
                                .toList()))
                .mode(shared ? LockMode.SHARED : LockMode.EXCLUSIVE)
                .timeout(Duration.ofMillis(limit));
        History.Line[] lines = new History.Line[wanted.length];
        Arrays.setAll(
                lines, i -> work.history.begin(shared ? Kind.SHARED : Kind.EXCLUSIVE, wanted[i], i == 0 ? limit : 0));
        AtomicBoolean ran = new AtomicBoolean();
        Function<HeldLock, CompletionStage<Void>> body = lock -> {
            ran.set(true);
            return hold(lock, lines, holdMillis);
        };
        CompletableFuture<?> call = send(steals ? request.steal() : request, roll, body);
        boolean endedAtOnce = call.isDone();
        var unused = call.whenComplete((result, failure) -> {
            lines[0].end(failure == null ? Outcome.SKIPPED : Outcome.of(failure));
            int rest = work.pace.restMillis() + (ran.get() ? 0 : failure instanceof LockStoreException ? 200 : 10);
            if (rest > 0 || endedAtOnce) {
                after(rest, this::next);
            } else {
                next();
            }
        });
    }

    private int draw() {
        return (int) names.applyAsLong(random);
    }

    private CompletableFuture<?> send(LockRequest request, int roll, Function<HeldLock, CompletionStage<Void>> body) {
        if (roll >= 990) {
            CompletableFuture<Void> call = request.callAsync(body::apply);
            after(random.nextInt(10), () -> call.cancel(false));
            return call;
        } else if (roll >= 980) {
            CompletableFuture<Void> signal = new CompletableFuture<>();
            after(random.nextInt(10), () -> signal.complete(null));
            return request.signal(signal).callAsync(body::apply);
        } else if (roll >= 970) {
            return request.maxHold(Duration.ofMillis(1 + longestHold / 2)).callAsync(body::apply);
        } else if (roll >= 940) {
            return request.callIfAvailableAsync(body::apply);
        } else if (roll >= 900) {
            return request.acquireAsync().thenCompose(lock -> body.apply(lock).thenCompose(done -> lock.closeAsync()));
        }
        return request.callAsync(body::apply);
    }

    private CompletableFuture<Void> hold(HeldLock lock, History.Line[] lines, int millis) {
        List<Use> uses = new ArrayList<>(lines.length);
        for (History.Line line : lines) {
            uses.add(new Use(
                    line,
                    work.resource,
                    lock.token(Workload.lockName(line.name)),
                    lock.mode() == LockMode.EXCLUSIVE,
                    lock::isHeld));
        }
        CompletableFuture<Void> done = new CompletableFuture<>();
        keep(uses, millis, done);
        return done;
    }

    private void keep(List<Use> uses, int millis, CompletableFuture<Void> done) {
        if (millis <= 0 || work.isStopping()) {
            uses.forEach(Use::finish);
            done.complete(null);
        } else {
            uses.forEach(Use::check);
            after(Math.min(millis, CHECK_MILLIS), () -> keep(uses, millis - CHECK_MILLIS, done));
        }
    }

    private void after(int millis, Runnable task) {
        var unused = work.timer.schedule(task, millis, MILLISECONDS);
    }
}
